package io.nvlog.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

final class DemoTest extends CommandTestBase {
  private static final String SHORT_DEMO =
      "demo --tmpfs . --clients 2 --accounts 50 --rounds 1 --millis 20 --kill-after 50";

  @Test
  void theDemoRunsOnEmulatedPmemAndPassesItsChecks() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed(SHORT_DEMO, Map.of()))
        .containsPattern("nvlog EMULATED_PMEM +\\|[^|]+\\| yes .*\\| yes +\\| no +\\|")
        .containsSubsequence("Same disk", "| nvlog FILE, early lock release", "log in memory")
        .contains("killed its JVM", "EMULATED_PMEM is DRAM", "All checks passed.");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void withoutLibpmemTheDemoUsesThePageCacheAndSaysHowToGetIt() throws Exception {
    assertThat(succeed(SHORT_DEMO, withoutLibpmem()))
        .containsPattern("nvlog PAGE_CACHE +\\|[^|]+\\| no ")
        .contains("apt-get install libpmem1", "All checks passed.")
        .doesNotContain("EMULATED_PMEM");
  }

  @Test
  void theDemoRefusesToCallAnOrdinaryFolderPmem() throws Exception {
    Ending ending = run("demo --disk @ --pmem @");
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("DAX").doesNotContain("\tat ", "commits/s");
  }
}
