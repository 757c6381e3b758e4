package io.nvlog.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

final class CommandsTest extends CommandTestBase {
  private static final String BRIEF =
      " --tmpfs @ --millis 2 --turns 2 --ring-mib 2 --jvm-option=-XX:-AlwaysPreTouch";

  @Test
  @Tag("needs-c2")
  void appendPrintsARowForEachContender() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(
            succeed("append --threads 2 --sizes 4096 --logs nvlog_emulated_pmem,mashona" + BRIEF))
        .containsPattern("2 threads, 4096 B \\| nvlog EMULATED_PMEM \\| +[1-9]")
        .containsPattern("2 threads, 4096 B \\| Mashona .*x \\(")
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
    String arguments =
        "file --threads 1 --logs libpmemlog,nvlog_file --virtual --millis 2 --turns 2 --ring-mib 2";
    assertThat(succeed(arguments, withoutLibpmem()))
        .containsPattern("1 virtual thread, 256 B \\| nvlog FILE \\| +[1-9]")
        .contains("Skipped libpmemlog: it is not installed");
  }

  @Test
  void transactionPrintsARowForEachPolicyAndForABatch() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed("transaction --rounds 1 --latency-ns 500" + BRIEF))
        .contains("8 x 128 B, +500 ns", "ON_INSERT", "ON_COMMIT", "BATCH", "Emulated PMEM is DRAM");
  }

  @Test
  void reportRunsAPartAndWritesItUp() throws Exception {
    Libpmem.assumeInstalled();
    Path out = elsewhere.resolve("out");
    assertThat(succeed("report --quick --parts allocation --disk @ --out " + out + BRIEF))
        .contains("part 1 of 1: allocation", "| met");
    assertThat(out.resolve("report.md"))
        .content()
        .contains("bench allocation --millis=2 --turns=2")
        .doesNotContain(folder.toString());
    for (String medium : List.of("EMULATED_PMEM", "PAGE_CACHE", "FILE")) {
      assertThat(out.resolve("report.md"))
          .content()
          .containsPattern(medium + " +\\| an append")
          .containsPattern(medium + " +\\| a batch")
          .containsPattern(medium + " +\\| a transaction");
    }
  }

  @Test
  void aReleaseRunsItsOwnJar() throws Exception {
    Path release = Files.createDirectory(elsewhere.resolve("0.0.1"));
    try (var jar = new ZipOutputStream(Files.newOutputStream(release.resolve("nvlog-core.jar")))) {
      jar.putNextEntry(new ZipEntry("io/nvlog/NvLog.class")); // empty, so that loading it shows
    }
    Ending ending = run("file --threads 1 --logs nvlog_file --disk @ --release " + release + BRIEF);
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("nvlog 0.0.1 FILE: java.lang.ClassFormatError");
  }

  @Test
  void aReleaseWithoutItsJarIsRefused() {
    Ending ending = run("file --disk @ --release " + elsewhere);
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("has no nvlog-core.jar").hasLineCount(1);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aPartThatFailsIsNamedAndLeavesNoEarlierResult() throws Exception {
    Path earlier = Files.writeString(elsewhere.resolve("idle.json"), "{}");
    Ending ending = run("report --parts idle --tmpfs . --out " + elsewhere, withoutLibpmem());
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("libpmem", "the part 'idle' was not measured");
    assertThat(earlier).doesNotExist();
  }

  @Test
  void idlePrintsARowForEachMedium() {
    Libpmem.assumeInstalled();
    assertThat(succeed("idle --tmpfs @ --count 2 --millis 1"))
        .contains("| EMULATED_PMEM ", "| PAGE_CACHE ", "| FILE ", "all 2 logs");
  }

  @Test
  void recoveryReplaysEveryCommitAtBothSizes() throws Exception {
    assertThat(succeed("recovery --disk @ --mib 1 --rounds 1"))
        .containsPattern("(?m)^\\| +1 MiB +\\|")
        .containsPattern("(?m)^\\| +10 MiB \\|");
  }

  @Test
  void archivePrintsARowForEachRate() throws Exception {
    Libpmem.assumeInstalled();
    assertThat(succeed("archive --tmpfs @ --disk @ --ring-mib 1 --rates 500 --rounds 1"))
        .contains("| 500 ", "| no limit", "Emulated PMEM is DRAM");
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
}
