package io.nvlog.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.LogFailedException;
import io.nvlog.error.LogFullException;
import io.nvlog.hostile.Snapshot;
import io.nvlog.testing.Logs;
import io.nvlog.testing.LoopMount;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files of an open log are deleted, moved, replaced or unmounted. */
class VanishedFilesTest {
  @TempDir Path folder;

  private interface Act {
    void on(Path ring) throws IOException;
  }

  private record Mishap(String cause, Act act) {}

  private record Victim(NvLog log, String cause) {}

  @Test
  void aLogStopsWithTheCauseWhenItsRingIsNoLongerThere() throws IOException {
    List<Mishap> mishaps =
        List.of(
            new Mishap("deleted or moved", Files::delete),
            new Mishap("deleted or moved", ring -> Files.move(ring, Path.of(ring + ".old"))),
            new Mishap("deleted or moved", ring -> Trees.delete(ring.getParent())),
            new Mishap("another file took its place", VanishedFilesTest::replaceWithCopy),
            new Mishap("cut short", VanishedFilesTest::cutShort),
            new Mishap("wrote over", VanishedFilesTest::restoreBackupInPlace));
    List<Victim> victims = new ArrayList<>();
    for (Medium medium : List.of(Medium.FILE, Medium.PAGE_CACHE)) {
      for (Mishap mishap : mishaps) {
        Path home = Files.createTempDirectory(folder, "log");
        Logs.small(home, medium).open().close();
        Files.copy(Logs.ring(home), home.resolve("backup"));
        victims.add(new Victim(Logs.small(home, medium).open(), mishap.cause()));
        mishap.act().on(Logs.ring(home));
      }
    }
    for (Victim victim : victims) {
      assertStops(victim.log(), victim.cause());
    }
  }

  private static void replaceWithCopy(Path ring) throws IOException {
    Files.move(Files.copy(ring, Path.of(ring + ".new")), ring, ATOMIC_MOVE);
  }

  private static void cutShort(Path ring) throws IOException {
    try (var file = new RandomAccessFile(ring.toFile(), "rw")) {
      file.setLength(Logs.MIB);
    }
  }

  private static void restoreBackupInPlace(Path ring) throws IOException {
    try (var file = new RandomAccessFile(ring.toFile(), "rw")) {
      file.write(Files.readAllBytes(ring.resolveSibling("backup")));
    }
  }

  private static void assertStops(NvLog log, String cause) {
    assertThatThrownBy(
            () -> {
              for (int round = 0; round < 3000; round++) {
                log.flush();
                Thread.sleep(10);
              }
            })
        .isInstanceOf(LogFailedException.class);
    assertThatThrownBy(() -> log.append(new byte[1]))
        .isInstanceOf(LogFailedException.class)
        .hasMessageContaining(cause);
    assertThatThrownBy(log::close).hasMessageContaining(cause);
  }

  @Test
  void aCloseRightAfterTheLossSaysSoAndLeavesTheNewcomersFilesAlone() throws IOException {
    Path home = Files.createDirectory(folder.resolve("home"));
    NvLog log = Logs.small(home).open();
    Trees.copy(Files.move(home, folder.resolve("moved")), home);
    Snapshot newcomer = Snapshot.of(home);

    assertThatThrownBy(log::close).isInstanceOf(LogFailedException.class);
    newcomer.assertUnchanged();
  }

  @Test
  void anUnmountedDiskStopsARingAndHoldsBackAnArchive() throws IOException {
    try (LoopMount disk = LoopMount.create(folder, LoopMount.Type.EXT4)) {
      NvLog onDisk = Logs.small(disk.root()).open();
      NvLogBuilder builder = Logs.small(folder).archiveTo(disk.root());
      try (NvLog log = builder.open()) {
        log.append(Logs.bytes("kept"));
        disk.detach();
        assertThatThrownBy(log::archiveNow).hasMessageContaining("is its disk mounted?");
        assertStops(onDisk, "unmounted");
      }
      assertThatThrownBy(builder::open).hasMessageContaining("is its disk mounted?");
      assertThat(disk.root()).isEmptyDirectory();

      disk.mount();
      try (NvLog log = builder.open()) {
        log.archiveNow();
        assertThat(Logs.replayedTexts(log)).containsExactly("kept");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "nothing, the archive is gone",
    "empty, the archive is gone",
    "foreign, another archive",
    "stale, newest segment is gone"
  })
  void noSpaceIsFreedWhileSomethingElseStandsForTheArchive(String standIn, String cause)
      throws IOException {
    Path archive = Logs.archive(folder);
    Files.createDirectory(folder.resolve("empty"));
    try (NvLog other =
        NvLog.builder(folder.resolve("other"))
            .capacity(Logs.MIB)
            .archiveTo(folder.resolve("foreign"))
            .open()) {
      other.append(new byte[4]);
      other.archiveNow();
    }
    int[] count = {0};
    NvLogBuilder builder = Logs.archiving(folder, Medium.PAGE_CACHE).fullTimeout(Duration.ZERO);
    try (NvLog log = builder.open()) {
      log.append(Logs.numbered(count[0]++, 4));
      log.archiveNow();
      Trees.copy(archive, folder.resolve("stale"));
      log.append(Logs.numbered(count[0]++, 4));
      log.archiveNow();

      log.append(Logs.numbered(count[0]++, 4));
      Path away = Files.move(archive, folder.resolve("away"));
      if (!standIn.equals("nothing")) {
        Files.move(folder.resolve(standIn), archive);
      }
      Snapshot wrongPlace = Snapshot.of(Files.exists(archive) ? archive : away);
      assertThatThrownBy(log::archiveNow).hasMessageContaining(cause);
      assertThatThrownBy(
              () -> {
                for (; count[0] < 100; count[0]++) {
                  log.append(Logs.numbered(count[0], 50_000));
                }
              })
          .isInstanceOf(LogFullException.class)
          .hasMessageContaining(cause);
      wrongPlace.assertUnchanged();

      if (Files.exists(archive)) {
        Files.move(archive, folder.resolve(standIn));
      }
      Files.move(away, archive);
      log.archiveNow();
      log.append(Logs.numbered(count[0]++, 50_000));
    }
    try (NvLog log = builder.open()) {
      assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, count[0]));
    }
  }

  @Test
  void aCheckpointDeletesNoSegmentOfAnotherLog() throws IOException {
    Path other = Files.createDirectory(folder.resolve("other"));
    try (NvLog log = Logs.archiving(folder, Medium.PAGE_CACHE).open()) {
      try (NvLog theirs = Logs.archiving(other, Medium.PAGE_CACHE).open()) {
        for (NvLog each : List.of(log, theirs)) {
          each.append(new byte[4]);
          each.archiveNow();
        }
      }
      Files.move(Logs.archive(folder), folder.resolve("away"));
      Snapshot foreign = Snapshot.of(Files.move(Logs.archive(other), Logs.archive(folder)));
      log.checkpoint(log.endLsn());
      foreign.assertUnchanged();
    }
  }
}
