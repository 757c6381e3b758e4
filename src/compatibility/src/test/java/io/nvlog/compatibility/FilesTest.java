package io.nvlog.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What the release stored opens whole today, and what it cannot read it refuses by name. */
final class FilesTest {
  @TempDir static Path written;
  private static List<String> remarks;
  private static int releaseFormat;

  @BeforeAll
  static void letTheReleaseWrite() throws Exception {
    remarks = Jars.RELEASE.run(written, "WriteLogs", written);
    releaseFormat = NvLog.describe(written.resolve("aries")).formatVersion();
  }

  static List<Arguments> logs() {
    var logs = new ArrayList<Arguments>();
    for (Medium medium : List.of(Medium.FILE, Medium.PAGE_CACHE, Medium.EMULATED_PMEM)) {
      for (String archive : List.of("none", "plain", "kept")) {
        logs.add(Arguments.of(medium, archive, "closed"));
        logs.add(Arguments.of(medium, archive, "crashed"));
      }
    }
    return logs;
  }

  @ParameterizedTest
  @MethodSource("logs")
  void aLogOpensWholeAndGoesOn(Medium medium, String archive, String ending) throws IOException {
    assumeFalse(medium == Medium.EMULATED_PMEM && !remarks.isEmpty(), "it needs libpmem");
    Path folder = written.resolve(medium + "-" + archive + "-" + ending);
    Path file = folder.resolve("log");
    var committed = new ArrayList<>(Files.readAllLines(folder.resolve("committed")));
    assertThat(committed).isNotEmpty();

    byte[] before = Files.readAllBytes(file);
    try (NvLog log = NvLog.builder(file).openMode(OpenMode.READ_ONLY).open()) {
      assertThat(replay(log)).isEqualTo(committed);
    }
    assertThat(file).as("the log after it was only read").hasBinaryContent(before);

    NvLogBuilder builder = NvLog.builder(file).medium(medium).openMode(OpenMode.OPEN_ONLY);
    if (!archive.equals("none")) {
      builder.archiveTo(folder.resolve("archive")).keepArchive(archive.equals("kept"));
    }
    try (NvLog log = builder.open()) {
      assertThat(log.recoveryReport().closedCleanly()).isEqualTo(ending.equals("closed"));
      assertThat(log.checkpointState()).hasSize(archive.equals("none") ? 1 : 0);
      assertThat(replay(log)).isEqualTo(committed);
      // With an archive, enough to push all of the release's records out of the ring.
      for (int i = archive.equals("none") ? 1 : 30; i > 0; i--) {
        committed.add(line(log.read(log.append(new byte[50_000]))));
      }
    }
    try (NvLog log = builder.open()) {
      assertThat(replay(log)).isEqualTo(committed);
    }
    if (archive.equals("kept")) {
      var archived = new ArrayList<String>();
      NvLog.replayArchive(folder.resolve("archive"), 0, Long.MAX_VALUE, r -> archived.add(line(r)));
      assertThat(archived).isEqualTo(committed);
    }
  }

  @Test
  void anEnginesUnfinishedTransactionIsUndone() throws IOException {
    var steps = new ArrayList<String>();
    try (NvLog log = NvLog.builder(written.resolve("aries")).open()) {
      AriesLog.recover(
          log,
          new AriesHandler() {
            @Override
            public void redo(LogRecord record) {
              steps.add("redo " + record.toByteArray()[0]);
            }

            @Override
            public void undo(LogRecord record, Compensation compensation) {
              steps.add("undo " + record.toByteArray()[0]);
            }
          });
    }
    assertThat(steps).containsExactly("redo 1", "redo 2", "redo 3", "undo 3", "undo 2");
  }

  @Test
  void theReleaseOpensItsOwnFormatAndRefusesANewerOneByName(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("log");
    Path archive = folder.resolve("archive");
    try (NvLog log =
        NvLog.builder(file).capacity(1 << 20).archiveTo(archive).keepArchive(true).open()) {
      log.append(new byte[100]);
    }
    int format = NvLog.describe(file).formatVersion();
    List<String> before = contents(file, archive);

    List<String> attempts = Jars.RELEASE.run(folder, "OpenLog", file, archive);

    assertThat(attempts).hasSize(5);
    if (format == releaseFormat) {
      assertThat(attempts).containsOnly("opened");
    } else {
      for (String attempt : attempts) {
        assertThat(attempt)
            .contains("LogFormatException", folder.toString(), "format version " + format);
      }
      assertThat(contents(file, archive)).isEqualTo(before);
    }
  }

  private static List<String> contents(Path file, Path archive) throws IOException {
    var contents = new ArrayList<String>();
    try (Stream<Path> segments = Files.list(archive)) {
      for (Path one : Stream.concat(Stream.of(file), segments.sorted()).toList()) {
        contents.add(one + " " + Arrays.hashCode(Files.readAllBytes(one)));
      }
    }
    return contents;
  }

  private static List<String> replay(NvLog log) throws IOException {
    var lines = new ArrayList<String>();
    log.replay(record -> lines.add(line(record)));
    return lines;
  }

  private static String line(LogRecord record) {
    return record.lsn() + " " + record.commitLsn() + " " + Arrays.hashCode(record.toByteArray());
  }
}
