package io.nvlog.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs each command as a user would, only far shorter. No test looks at how fast anything was. */
final class CommandsTest {
  private static final String SHORT_DEMO =
      "demo --tmpfs . --clients 2 --accounts 50 --rounds 1 --millis 20 --kill-after 50";

  private static final String BRIEF = " --tmpfs @ --millis 5 --ring-mib 2";

  @TempDir Path folder;
  @TempDir Path elsewhere;

  @Test
  void theDemoRunsOnEmulatedPmemAndPassesItsChecks() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed(SHORT_DEMO, Map.of()))
        .containsPattern("nvlog EMULATED_PMEM +\\|[^|]+\\| yes .*\\| yes +\\| no +\\|")
        .contains("nvlog FILE", "killed its JVM", "EMULATED_PMEM is DRAM", "All checks passed.");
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

  @Test
  void appendPrintsARowForEachContender() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(
            succeed("append --threads 2 --sizes 4096 --logs nvlog_emulated_pmem,mashona" + BRIEF))
        .containsPattern("2 threads, 4096 B \\| nvlog EMULATED_PMEM \\| +[1-9]")
        .containsPattern("2 threads, 4096 B \\| Mashona .*x \\|")
        .contains("Emulated PMEM is DRAM");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void appendWithoutLibpmemNamesIt() throws Exception {
    Ending ending = run("append --tmpfs .", withoutLibpmem());
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("libpmem").doesNotContain("\tat ");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void fileMeasuresWhatCanRunAndSaysWhyTheRestCannot() throws Exception {
    String arguments = "file --threads 1 --logs libpmemlog,nvlog_file --millis 5 --ring-mib 2";
    assertThat(succeed(arguments, withoutLibpmem()))
        .containsPattern("1 thread, 256 B \\| nvlog FILE \\| +[1-9]")
        .contains("Skipped libpmemlog: it is not installed");
  }

  @Test
  void transactionPrintsARowForEachPolicy() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed("transaction --rounds 1 --latency-ns 500" + BRIEF))
        .contains("8 x 128 B, +500 ns", "ON_INSERT", "ON_COMMIT", "Emulated PMEM is DRAM");
  }

  @Test
  void reportRunsAPartAndWritesItUp() throws Exception {
    Libpmem.assumeInstalled();
    Path out = elsewhere.resolve("out");
    assertThat(succeed("report --quick --parts differential --disk @ --out " + out + BRIEF))
        .contains("part 1 of 1: differential", "| must show");
    assertThat(out.resolve("report.md"))
        .content()
        .containsPattern("whole page +\\| +4,160 ")
        .containsPattern("16 B changed +\\| +128 ");
  }

  @Test
  void recoveryReplaysEveryCommitAtBothSizes() throws Exception {
    assertThat(succeed("recovery --disk @ --mib 1 --rounds 1"))
        .containsPattern("(?m)^\\| +1 \\|")
        .containsPattern("(?m)^\\| +10 \\|");
  }

  @Test
  void archivePrintsARowForEachRate() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed("archive --tmpfs @ --disk @ --ring-mib 1 --rates 500 --rounds 1"))
        .contains("| 500 ", "| no limit", "Emulated PMEM is DRAM");
  }

  @Test
  void allocationPrintsBothOperationsForEachMedium() throws Exception {
    Libpmem.assumeInstalled();
    String output = succeed("allocation --tmpfs @ --disk @ --millis 1 --ring-mib 1");
    for (String medium : List.of("EMULATED_PMEM", "PAGE_CACHE", "FILE")) {
      assertThat(output)
          .containsPattern(medium + " +\\| an append")
          .containsPattern(medium + " +\\| a transaction");
    }
  }

  @Test
  void jmhGetsItsOwnOptions() throws Exception {
    assertThat(succeed("jmh -l"))
        .contains("AppendBenchmark.append", "DifferentialBenchmark.change");
  }

  @Test
  void aCountOfZeroIsRefused() throws Exception {
    Ending ending = run("append --threads 1,0");
    assertThat(ending.status()).isEqualTo(2);
    assertThat(ending.output()).contains("--threads", "'0' is not a whole number from 1");
  }

  @Test
  void aMissingFolderIsNamed() throws Exception {
    Ending ending = run("file --disk nowhere");
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("nowhere is not a folder").hasLineCount(1);
  }

  /** The loader finds this empty file first, and gives up. */
  private Map<String, String> withoutLibpmem() throws IOException {
    Files.createFile(elsewhere.resolve("libpmem.so.1"));
    return Map.of("LD_LIBRARY_PATH", elsewhere.toString());
  }

  private String succeed(String arguments) {
    return run(arguments).outputOfSuccess();
  }

  /** Runs in this JVM, which saves starting one. An {@code @} stands for the test's folder. */
  private Ending run(String arguments) {
    Ending ending =
        Ending.of(
            Stream.of(arguments.split(" "))
                .map(word -> word.equals("@") ? folder.toString() : word)
                .toArray(String[]::new));
    assertThat(folder).as("what is left behind by: %s", ending.output()).isEmptyDirectory();
    return ending;
  }

  private String succeed(String arguments, Map<String, String> environment) throws Exception {
    return run(arguments, environment).outputOfSuccess();
  }

  private Ending run(String arguments, Map<String, String> environment) throws Exception {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-Djmh.ignoreLock=true"); // a benchmark that runs meanwhile must not fail the tests
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments.split(" ")));
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    // For its children too: none lives long enough for the optimizing compiler to pay off.
    builder.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = process.inputReader().readAllAsString();
    int status = process.waitFor();
    assertThat(folder).as("what is left behind by: %s", output).isEmptyDirectory();
    return new Ending(status, output);
  }
}
