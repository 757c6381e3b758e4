package io.nvlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.cli.output.Json;
import io.nvlog.cli.output.Progress;
import io.nvlog.cli.output.Terminal;
import io.nvlog.testing.Logs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arguments, help, errors, progress, and {@code probe}. */
class CommandLineTest {
  @TempDir Path folder;

  @Test
  void everyCommandHasHelpWithExamples() {
    assertThat(Tool.run("--help").exits(0).out()).contains("Exit codes:", "Examples:");
    assertThat(Tool.run().exits(2).out()).contains("Commands:");
    for (String command : List.of("probe", "info", "dump", "verify", "salvage")) {
      assertThat(Tool.run(command, "--help").exits(0).out())
          .contains("Examples:", "  java -jar nvlog-cli.jar " + command);
    }
  }

  @Test
  void badArgumentsGetOneLine() {
    Tool.run("verfy", "x").fails(2, "'verfy' is not a command");
    Tool.run("verify").fails(2, "FILE");
    Tool.run("verify", "x", "--deep").fails(2, "--deep");
    Tool.run("dump", "x", "--from", "9", "--to", "8").fails(2, "is after --to");
    Tool.run("dump", "x", "--from", "0000000000001000").fails(2, "not an LSN");
    Tool.run("dump", "x", "--tx", "9".repeat(20)).fails(2, "too large");
    Tool.run("info", "\ud800").fails(2, "LC_ALL");
    Tool.run("dump", "x", "--max-bytes=-1").fails(2, "must not be negative");
    Tool.run("probe", folder, "--millis", 0).fails(2, "must be positive");
  }

  @Test
  void whatIsNotALogIsNamed() throws IOException {
    Path text = Files.writeString(folder.resolve("text"), "hello");
    Tool.run("verify", text).fails(3, "not an nvlog file");
    Tool.run("info", Files.createFile(folder.resolve("empty"))).fails(3, "the file is empty");
    Tool.run("dump", folder).fails(3, "holds no archive");
    Tool.run("info", "@" + text).fails(3, "no such file");
    Tool.run("probe", text).fails(3, "not a folder");
    Tool.run("probe", folder.resolve("absent")).fails(3, "no such file");
  }

  @Test
  void salvageWritesNoLogIfItCannotListTheLosses() throws IOException {
    Path ring = Logs.ring(folder);
    Sample.harm(ring, Sample.singles(ring, "a", "b")[0]);
    var full =
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    var err = new ByteArrayOutputStream();
    String[] args = {"salvage", ring.toString(), folder.resolve("new").toString()};
    assertThat(Main.run(new Terminal(full, err, false), Tool.DISK, args)).isEqualTo(3);
    assertThat(err.toString(UTF_8))
        .isEqualTo("nvlog: cannot write the output: No space left on device\n");
    assertThat(folder.toFile().list()).containsExactly("test.nvlog");
  }

  @Test
  void progressShowsOnlyOnceWorkHasLasted() {
    var err = new ByteArrayOutputStream();
    var nanos = new AtomicLong();
    var progress =
        new Progress(new Terminal(OutputStream.nullOutputStream(), err, false), nanos::get);
    for (int second = 0; second < 10; second++) {
      nanos.set(TimeUnit.SECONDS.toNanos(second));
      progress.advance("checking", second * Logs.MIB, 10 * Logs.MIB);
    }
    assertThat(err.toString(UTF_8))
        .isEqualTo("nvlog: checking: 20% of 10.0 MiB\nnvlog: checking: 70% of 10.0 MiB\n");
  }

  @Test
  void probeReportsWhatALogGetsAndLeavesNothing() throws IOException {
    Tool run = Tool.run("probe", "--json", "--millis", 10, folder).exits(0);
    assertThat(folder).isEmptyDirectory();
    try (NvLog log = Logs.small(folder, Medium.AUTO).open()) {
      assertThat(run.one("probe"))
          .containsEntry("auto", Json.word(log.medium()))
          .containsEntry("durability", Json.word(log.durability()))
          .containsEntry("dax", log.medium() == Medium.PMEM);
    }
    assertThat(run.numbers("latency", "medianNanos")).isNotEmpty().allMatch(nanos -> nanos > 0);
  }

  @Test
  void eadrNeedsEveryRegionToPromiseIt() throws IOException {
    assertThat(ProbeCommand.cachesPersist(folder)).isFalse();
    Path first = Files.createDirectory(folder.resolve("region0"));
    Files.writeString(first.resolve("persistence_domain"), "cpu_cache\n");
    assertThat(ProbeCommand.cachesPersist(folder)).isTrue();
    Path second = Files.createDirectory(folder.resolve("region1"));
    Files.writeString(second.resolve("persistence_domain"), "memory_controller\n");
    assertThat(ProbeCommand.cachesPersist(folder)).isFalse();
  }
}
