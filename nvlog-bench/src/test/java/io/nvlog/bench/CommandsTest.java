package io.nvlog.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs each command as a user would, only far shorter. No test looks at how fast anything was. */
final class CommandsTest {
  private static final String SHORT_DEMO =
      "demo --tmpfs . --clients 2 --accounts 50 --rounds 1 --millis 20 --kill-after 50";

  @TempDir Path folder;
  @TempDir Path libraries;

  private record Outcome(int status, String output) {}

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
    Outcome outcome = run("demo --pmem .", Map.of());
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output()).contains("DAX").doesNotContain("\tat ", "commits/s");
  }

  @Test
  void appendPrintsARowForEachContender() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(
            succeed(
                "append --tmpfs . --threads 2 --sizes 4096 --millis 20 --ring-mib 4 --logs"
                    + " NVLOG_EMULATED_PMEM,LIBPMEMLOG",
                Map.of()))
        .containsPattern("2 threads, 4096 B \\| nvlog EMULATED_PMEM")
        .contains("libpmemlog", "Emulated PMEM is DRAM");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void appendWithoutLibpmemNamesIt() throws Exception {
    Outcome outcome = run("append --tmpfs .", withoutLibpmem());
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output()).contains("libpmem").doesNotContain("\tat ");
  }

  @Test
  void transactionPrintsARowForEachPolicy() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed("transaction --tmpfs . --rounds 1 --millis 20", Map.of()))
        .contains("ON_INSERT", "ON_COMMIT", "Emulated PMEM is DRAM");
  }

  @Test
  void recoveryReplaysEveryCommitAtBothSizes() throws Exception {
    assertThat(succeed("recovery --mib 1 --rounds 1", Map.of()))
        .containsPattern("(?m)^\\| +1 \\|")
        .containsPattern("(?m)^\\| +10 \\|");
  }

  @Test
  void archivePrintsARowForEachRate() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed("archive --tmpfs . --ring-mib 1 --rates 500 --rounds 1", Map.of()))
        .contains("| 500 ", "| no limit", "Emulated PMEM is DRAM");
  }

  @Test
  void allocationPrintsBothOperationsForEachMedium() throws Exception {
    Libpmem.assumeInstalled();
    String output = succeed("allocation --tmpfs . --millis 1", Map.of());
    for (String medium : List.of("EMULATED_PMEM", "PAGE_CACHE", "FILE")) {
      assertThat(output)
          .containsPattern(medium + " +\\| an append")
          .containsPattern(medium + " +\\| a transaction");
    }
  }

  @Test
  void filePrintsNvlogBesideTheBareCalls() throws Exception {
    assertThat(
            succeed(
                "file --threads 2 --millis 10 --ring-mib 1 --logs NVLOG_FILE,BARE_FILE", Map.of()))
        .contains("| write + fdatasync", "| nvlog FILE");
  }

  @Test
  void jmhGetsItsOwnOptions() throws Exception {
    assertThat(succeed("jmh -l", Map.of())).contains("AppendBenchmark.append");
  }

  @Test
  void aCountOfZeroIsRefused() throws Exception {
    Outcome outcome = run("append --threads 1,0", Map.of());
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.output()).contains("--threads", "'0' is not a whole number from 1");
  }

  @Test
  void aMissingFolderIsNamed() throws Exception {
    Outcome outcome = run("file --disk nowhere", Map.of());
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output()).contains("nowhere is not a folder").hasLineCount(1);
  }

  /** The loader finds this empty file first, and gives up. */
  private Map<String, String> withoutLibpmem() throws IOException {
    Files.createFile(libraries.resolve("libpmem.so.1"));
    return Map.of("LD_LIBRARY_PATH", libraries.toString());
  }

  private String succeed(String arguments, Map<String, String> environment) throws Exception {
    Outcome outcome = run(arguments, environment);
    assertThat(outcome.status()).as(outcome.output()).isZero();
    return outcome.output();
  }

  private Outcome run(String arguments, Map<String, String> environment) throws Exception {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-XX:TieredStopAtLevel=1");
    command.add("-Djmh.ignoreLock=true"); // a benchmark that runs meanwhile must not fail the tests
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments.split(" ")));
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = process.inputReader().readAllAsString();
    int status = process.waitFor();
    assertThat(folder).as("what is left behind by: %s", output).isEmptyDirectory();
    return new Outcome(status, output);
  }
}
