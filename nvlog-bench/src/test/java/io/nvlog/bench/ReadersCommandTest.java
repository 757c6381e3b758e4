package io.nvlog.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadersCommandTest extends CommandTestBase {
  @Test
  void printsARowForEachMediumAndForEachReplay() {
    Libpmem.assumeInstalled();
    assertThat(succeed("readers --tmpfs @ --disk @ --millis 5 --turns 1 --records 4000"))
        .containsPattern("\\| FILE +\\|.*x \\|.*x \\|.*s \\|")
        .containsPattern("2,000 \\|.*x \\|")
        .contains("Emulated PMEM is DRAM");
  }
}
