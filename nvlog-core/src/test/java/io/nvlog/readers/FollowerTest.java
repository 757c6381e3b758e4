package io.nvlog.readers;

import static io.nvlog.readers.Reading.appendLarge;
import static io.nvlog.readers.Reading.take;
import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.error.PositionDiscardedException;
import io.nvlog.hostile.OtherJvm;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class FollowerTest {
  @TempDir Path folder;

  /** Appends a range of numbers in another process, which then dies without closing the log. */
  public static void main(String[] args) throws IOException {
    NvLog log = archiving(Path.of(args[0]), Medium.valueOf(args[1])).keepArchive(true).open();
    appendLarge(log, Integer.parseInt(args[2]), Integer.parseInt(args[3]));
    log.begin().append(numbered(-1, 100));
    Runtime.getRuntime().halt(0);
  }

  @Test
  void itOutlivesCrashesChangesOfMediumAndAResize() throws Exception {
    archiving(folder, Medium.FILE).keepArchive(true).open().close();
    try (LogTail follower = NvLog.follow(ring(folder), 0)) {
      var reader = new FutureTask<>(() -> take(follower, 210));
      Thread.ofPlatform().daemon().start(reader);
      for (List<String> run :
          List.of(List.of("FILE", "0", "100"), List.of("PAGE_CACHE", "100", "200"))) {
        List<String> arguments = Stream.concat(Stream.of(folder.toString()), run.stream()).toList();
        OtherJvm.Exit exit = new OtherJvm().runMain(FollowerTest.class, arguments);
        assertThat(exit.status()).as(exit.output()).isZero();
      }
      NvLog.resize(ring(folder), 2 * MIB);
      try (NvLog log = archiving(folder, Medium.FILE).open()) {
        appendLarge(log, 200, 210);
        assertThat(reader.get()).isEqualTo(range(0, 210));
      }
    }
  }

  @OnEachMedium
  void itCrossesFromTheArchiveAndSeesCommitsBeforeAnyBackgroundFlush(Medium medium)
      throws Exception {
    try (NvLog log = archiving(folder, medium).flushInterval(Duration.ofDays(1)).open()) {
      appendLarge(log, 0, 80);
      long position;
      try (LogTail follower = NvLog.follow(ring(folder), 0)) {
        assertThat(take(follower, 80)).isEqualTo(range(0, 80));
        position = follower.position();
      }
      try (Transaction aborted = log.begin();
          Transaction committed = log.begin()) {
        committed.append(numbered(80, 8));
        aborted.append(numbered(-1, 8));
        committed.append(numbered(81, 8));
        committed.commit();
      }
      try (LogTail follower = NvLog.follow(ring(folder), position)) {
        assertThat(take(follower, 1)).containsExactly(80, 81);
        assertThat(follower.poll(Duration.ofMillis(5), _ -> {})).isFalse();
        log.append(numbered(82, 8));
        assertThat(take(follower, 1)).containsExactly(82);
      }
    }
  }

  @Test
  void oneThatIsOvertakenGetsAPositionThatWorks() throws Exception {
    try (NvLog log = small(folder).open();
        LogTail follower = NvLog.follow(ring(folder), 0)) {
      try (Transaction cut = log.begin();
          Transaction whole = log.begin()) {
        cut.append(numbered(-1, 8));
        whole.append(numbered(100, 8));
        cut.commit();
        appendLarge(log, 0, 5);
        log.checkpoint(log.endLsn());
        whole.commit();
      }
      var overtaken = catchThrowableOfType(LogTruncatedException.class, () -> take(follower, 1));
      try (LogTail again = NvLog.follow(ring(folder), overtaken.firstLsn())) {
        assertThat(take(again, 1)).containsExactly(100);
      }
      assertThatThrownBy(() -> NvLog.follow(ring(folder), 4096))
          .isInstanceOf(LogTruncatedException.class);
      assertThatThrownBy(() -> NvLog.follow(ring(folder), 1L << 40))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void itIsToldWhenAnotherLogTakesTheFilesPlace() throws Exception {
    small(folder).open().close();
    try (LogTail follower = NvLog.follow(ring(folder), 0)) {
      NvLog.delete(ring(folder));
      small(folder).open().close();
      assertThatThrownBy(() -> take(follower, 1))
          .isInstanceOf(LogClosedException.class)
          .hasMessageContaining("another log");
    }
  }

  @Test
  void itCrossesARestoreAndRefusesAPositionThatWasDiscarded(@TempDir Path other) throws Exception {
    long discarded;
    try (NvLog log = small(folder).open()) {
      appendLarge(log, 0, 2);
      log.backupTo(folder.resolve("backup"));
      appendLarge(log, 100, 102);
      discarded = log.endLsn();
    }
    try (NvLog log = small(other).restoreFrom(folder.resolve("backup")).open();
        LogTail follower = NvLog.follow(ring(other), 0)) {
      appendLarge(log, 2, 6);
      assertThat(take(follower, 6)).isEqualTo(range(0, 6));
      assertThatThrownBy(() -> NvLog.follow(ring(other), discarded))
          .isInstanceOf(PositionDiscardedException.class);
    }
  }

  @Test
  void readPermissionIsEnough() throws Exception {
    try (NvLog log = archiving(folder, Medium.FILE).flushInterval(Duration.ofDays(1)).open()) {
      appendLarge(log, 0, 80);
      log.archiveNow();
      appendLarge(log, 80, 82);
      setModes("r--------", "r-x------");
      try {
        new OtherJvm().boundByPermissions().run(FollowerTest.class, "followReadOnly", folder);
      } finally {
        setModes("rw-------", "rwx------");
      }
    }
  }

  private void setModes(String ofFiles, String ofFolders) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        String mode = Files.isDirectory(path) ? ofFolders : ofFiles;
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
      }
    }
  }

  /** Runs in a process that may not write. */
  public static void followReadOnly(Path folder) throws Exception {
    assertThatThrownBy(() -> Files.createFile(folder.resolve("new")))
        .isInstanceOf(IOException.class);
    try (LogTail follower = NvLog.follow(ring(folder), 0)) {
      assertThat(take(follower, 82)).isEqualTo(range(0, 82));
    }
  }
}
