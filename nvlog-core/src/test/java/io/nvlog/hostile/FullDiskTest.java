package io.nvlog.hostile;

import static io.nvlog.testing.Logs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.LogFullException;
import io.nvlog.internal.medium.Pmem;
import io.nvlog.testing.Logs;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A real file system that runs out of space: a tmpfs of 4 MiB. Each case runs on every medium in
 * another JVM, because a store to a page that cannot be allocated is a signal and can kill it.
 */
class FullDiskTest {
  private static final int DISK_SIZE = 4 * MIB;
  private static final int PAGE = 4096;
  private static final String NO_SPACE = "No space left on device";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "creationIsRefusedAndLeavesNothing",
        "aRingThatExistsNeedsNoMoreSpace",
        "theArchiveHoldsWritersBackUntilSpaceReturns",
        "aSparseCopyIsRefusedUntilSpaceReturns",
        "soIsASparseCopyRestoredOverTheOriginal"
      })
  void onAFullDisk(String behaviour, @TempDir Path disk) throws IOException {
    new OtherJvm()
        .with("LC_ALL", "C.UTF-8")
        .withMount(disk, "-t tmpfs -o size=" + DISK_SIZE + " tmpfs")
        .run(FullDiskTest.class, behaviour, disk);
  }

  static void creationIsRefusedAndLeavesNothing(Path disk) throws IOException {
    for (Medium medium : media()) {
      assertThatThrownBy(Logs.small(disk, medium).capacity(DISK_SIZE)::open)
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(NO_SPACE, Logs.ring(disk).toString());
      assertThat(disk).isEmptyDirectory();

      Path ballast = fill(disk);
      assertThatThrownBy(Logs.small(disk, medium)::open).hasMessageContaining(NO_SPACE);
      Files.delete(ballast);
      assertThat(disk).isEmptyDirectory();
    }
  }

  static void aRingThatExistsNeedsNoMoreSpace(Path disk) throws IOException {
    for (Medium medium : media()) {
      Logs.small(disk, medium).open().close();
      Path ballast = fill(disk);

      assertLapsAndReopens(Logs.small(disk, medium));
      Snapshot before = Snapshot.of(disk);
      assertThatThrownBy(() -> NvLog.resize(Logs.ring(disk), 2 * MIB))
          .hasMessageContaining(NO_SPACE);
      assertThat(Snapshot.of(disk).contents().keySet()).isEqualTo(before.contents().keySet());
      assertLapsAndReopens(Logs.small(disk, medium));

      NvLog.delete(Logs.ring(disk));
      Files.delete(ballast);
    }
  }

  static void theArchiveHoldsWritersBackUntilSpaceReturns(Path disk) throws IOException {
    for (Medium medium : media()) {
      NvLogBuilder builder = Logs.archiving(disk, medium).fullTimeout(Duration.ZERO);
      int[] count = {0};
      try (NvLog log = builder.open()) {
        Path ballast = fill(disk);
        assertThatThrownBy(
                () -> {
                  for (; ; count[0]++) {
                    log.append(Logs.numbered(count[0], 10_000));
                  }
                })
            .isInstanceOf(LogFullException.class);
        assertThatThrownBy(log::archiveNow).hasMessageContaining(NO_SPACE);
        assertThatThrownBy(() -> log.append(new byte[10_000]))
            .isInstanceOf(LogFullException.class)
            .hasMessageContaining(NO_SPACE);

        Files.delete(ballast);
        log.archiveNow();
        log.append(Logs.numbered(count[0]++, 10_000));
      }
      try (NvLog log = builder.open()) {
        assertThat(Logs.replayedNumbers(log)).isEqualTo(Logs.range(0, count[0]));
      }
      NvLog.delete(Logs.ring(disk));
    }
  }

  static void aSparseCopyIsRefusedUntilSpaceReturns(Path disk) throws IOException {
    restoreSparsely(disk, media(), true);
  }

  /** As {@code cp} does it, keeping the inode. Only the media that store to a mapping need this. */
  static void soIsASparseCopyRestoredOverTheOriginal(Path disk) throws IOException {
    restoreSparsely(disk, media().subList(1, media().size()), false);
  }

  private static void restoreSparsely(Path disk, List<Medium> media, boolean asNewFile)
      throws IOException {
    Path ring = Logs.ring(disk);
    for (Medium medium : media) {
      try (NvLog log = Logs.small(disk, medium).open()) {
        // Pages of zeros become holes, both in freed records and in one that is needed.
        for (int record = 0; record < 8; record++) {
          log.checkpoint(log.endLsn());
          log.append(new byte[100_000]);
        }
      }
      byte[] backup = Files.readAllBytes(ring);
      if (asNewFile) {
        Files.delete(ring);
      }
      writeSparsely(ring, backup);
      Path ballast = fill(disk);

      // With no room at all, then with room for the header and the needed record alone.
      for (int free : new int[] {0, 300_000}) {
        try (var shrinking = new RandomAccessFile(ballast.toFile(), "rw")) {
          shrinking.setLength(shrinking.length() - free);
        }
        assertThatThrownBy(Logs.small(disk, medium)::open)
            .isInstanceOf(IOException.class)
            .hasMessageContainingAll(NO_SPACE, ring.toString());
      }
      assertThat(Arrays.mismatch(Files.readAllBytes(ring), backup)).isEqualTo(-1);

      Files.delete(ballast);
      try (NvLog log = Logs.small(disk, medium).open()) {
        assertThat(Logs.replayed(log).getFirst().toByteArray()).isEqualTo(new byte[100_000]);
      }
      fill(disk);
      assertLapsAndReopens(Logs.small(disk, medium));
      Files.delete(ballast);
      NvLog.delete(ring);
    }
  }

  private static void writeSparsely(Path file, byte[] bytes) throws IOException {
    try (var copy = new RandomAccessFile(file.toFile(), "rw")) {
      copy.setLength(0);
      copy.setLength(bytes.length);
      for (int at = 0; at < bytes.length; at += PAGE) {
        if (!Arrays.equals(bytes, at, at + PAGE, new byte[PAGE], 0, PAGE)) {
          copy.seek(at);
          copy.write(bytes, at, PAGE);
        }
      }
    }
  }

  private static void assertLapsAndReopens(NvLogBuilder builder) throws IOException {
    byte[] state = Logs.numbered(0, NvLog.MAX_CHECKPOINT_STATE);
    try (NvLog log = builder.open()) {
      for (int number = 0; number < 25; number++) {
        log.checkpoint(log.endLsn(), state);
        log.append(Logs.numbered(number, 100_000));
      }
    }
    try (NvLog log = builder.open()) {
      assertThat(Logs.replayedNumbers(log)).containsExactly(24);
    }
  }

  private static Path fill(Path disk) throws IOException {
    assertThat(Files.getFileStore(disk).getTotalSpace())
        .as("the disk to fill")
        .isEqualTo(DISK_SIZE);
    Path ballast = disk.resolve("ballast");
    try (var output = new FileOutputStream(ballast.toFile())) {
      assertThatThrownBy(() -> output.write(new byte[DISK_SIZE + 1])).hasMessage(NO_SPACE);
    }
    return ballast;
  }

  private static List<Medium> media() {
    return Pmem.problem().isEmpty()
        ? List.of(Medium.FILE, Medium.PAGE_CACHE, Medium.EMULATED_PMEM)
        : List.of(Medium.FILE, Medium.PAGE_CACHE);
  }
}
