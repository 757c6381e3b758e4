package io.nvlog;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.archive;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.number;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.replayedTexts;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.error.LogFormatException;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.error.TooLargeException;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogSpaceTest {
  @TempDir Path folder;

  @Test
  void logTellsItsFileAndItsFlushPolicy() throws IOException {
    try (NvLog log = small(folder, Medium.PAGE_CACHE).flushPolicy(FlushPolicy.ON_INSERT).open()) {
      assertThat(log.file()).isEqualTo(ring(folder).toRealPath());
      assertThat(log.flushPolicy()).isEqualTo(FlushPolicy.ON_INSERT);
    }
  }

  @Test
  void aNewRingIsFullSizedAndOwnerOnly() throws IOException {
    try (NvLog log = small(folder, Medium.AUTO).capacity(MIB + 1).open()) {
      assertThat(log.recoveryReport().created()).isTrue();
      assertThat(log.capacity()).isEqualTo(MIB + 4096);
      assertThat(log.medium()).isNotEqualTo(Medium.AUTO);
    }
    assertThat(Files.size(ring(folder))).isEqualTo(MIB + 4096 + 132 * 1024);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ring(folder))))
        .isEqualTo("rw-------");
    assertThat(folder.toFile().list()).containsExactly("test.nvlog");
  }

  @OnEachMedium
  void aLogMovesBetweenMedia(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open()) {
      log.append(bytes("a"));
      assertThat(log.medium()).isEqualTo(medium);
      assertThat(log.usesLibpmem()).isEqualTo(medium == Medium.EMULATED_PMEM);
      boolean onDisk = !Files.getFileStore(folder).type().equals("tmpfs");
      assertThat(log.durability())
          .isEqualTo(
              medium == Medium.FILE && onDisk ? Durability.POWER_LOSS : Durability.PROCESS_CRASH);
    }
    try (NvLog log =
        small(folder, medium == Medium.FILE ? Medium.PAGE_CACHE : Medium.FILE).open()) {
      assertThat(replayedTexts(log)).containsExactly("a");
    }
  }

  @Test
  void pmemRefusesAnOrdinaryFileAndLeavesNoneBehind() {
    assertThatThrownBy(small(folder, Medium.PMEM)::open)
        .isInstanceOf(MediumUnavailableException.class)
        .hasMessageContaining("DAX");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void openModesInsistOnWhatTheyName() throws IOException {
    assertThatThrownBy(small(folder).openMode(OpenMode.OPEN_ONLY)::open)
        .isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(small(folder).openMode(OpenMode.READ_ONLY)::open)
        .isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(small(folder.resolve("absent"))::open)
        .hasMessageContaining("folder does not exist");
    assertThat(folder).isEmptyDirectory();

    small(folder).openMode(OpenMode.CREATE_ONLY).open().close();
    assertThatThrownBy(small(folder).openMode(OpenMode.CREATE_ONLY)::open)
        .isInstanceOf(FileAlreadyExistsException.class);
    small(folder).openMode(OpenMode.OPEN_ONLY).open().close();
  }

  @Test
  void readersOfACrashedLogShareItAndChangeNothing() throws IOException {
    Path crashed = folder.resolve("crashed.nvlog");
    try (NvLog log = small(folder).open()) {
      log.append(bytes("a"));
      Files.copy(ring(folder), crashed);
    }
    byte[] before = Files.readAllBytes(crashed);
    NvLogBuilder reading = NvLog.builder(crashed).openMode(OpenMode.READ_ONLY);
    try (NvLog log = reading.open();
        NvLog second = reading.open()) {
      assertThat(log.recoveryReport().closedCleanly()).isFalse();
      assertThat(replayedTexts(second)).containsExactly("a");
      assertThatThrownBy(() -> log.append(bytes("b"))).hasMessageContaining("read-only");
      assertThatThrownBy(() -> log.checkpoint(log.endLsn())).hasMessageContaining("read-only");
      assertThatThrownBy(NvLog.builder(crashed)::open).isInstanceOf(LogLockedException.class);
    }
    assertThat(Files.readAllBytes(crashed)).isEqualTo(before);
  }

  @Test
  void anOpenLogCanBeDescribedButNotOpenedDeletedOrResized() throws IOException {
    try (NvLog log = small(folder).open()) {
      LogInfo info = NvLog.describe(ring(folder));
      assertThat(info.id()).isEqualTo(log.id());
      assertThat(info.capacity()).isEqualTo(MIB);
      assertThat(info.closedCleanly()).isFalse();

      assertThatThrownBy(small(folder)::open).isInstanceOf(LogLockedException.class);
      assertThatThrownBy(() -> NvLog.delete(ring(folder))).isInstanceOf(LogLockedException.class);
      assertThatThrownBy(() -> NvLog.resize(ring(folder), 2 * MIB))
          .isInstanceOf(LogLockedException.class);
    }
  }

  @Test
  void deleteTakesTheArchiveButNoStrangersFileNorTheOriginalsArchive() throws IOException {
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).open()) {
      log.append(bytes("a"));
      log.archiveNow();
    }
    Path notes = Files.writeString(archive(folder).resolve("notes.txt"), "mine");
    assertThatThrownBy(() -> NvLog.delete(notes)).isInstanceOf(LogFormatException.class);
    NvLog.delete(Files.copy(ring(folder), folder.resolve("copy.nvlog")));
    assertThat(archive(folder).toFile().list()).hasSize(3);

    NvLog.delete(ring(folder));
    assertThat(ring(folder)).doesNotExist();
    assertThat(archive(folder).toFile().list()).containsExactly("notes.txt");
  }

  @Test
  void resizingKeepsRecordsLsnsAndStateOfAWrappedRing() throws IOException {
    List<Long> lsns = new ArrayList<>();
    try (NvLog log = small(folder).open()) {
      for (int number = 0; number < 13; number++) {
        lsns.add(log.append(numbered(number, 100_000)));
        if (number == 7) {
          log.checkpoint(lsns.get(7), bytes("state"));
        }
      }
    }
    NvLog.resize(ring(folder), 3 * MIB);
    try (NvLog log = small(folder).open()) {
      assertThat(log.capacity()).isEqualTo(3 * MIB);
      assertThat(log.checkpointState()).isEqualTo(bytes("state"));
      assertThat(number(log.read(lsns.get(10)))).isEqualTo(10);
      for (int number = 13; number < 30; number++) {
        lsns.add(log.append(numbered(number, 100_000)));
      }
    }
    assertThatThrownBy(() -> NvLog.resize(ring(folder), MIB)).isInstanceOf(TooLargeException.class);
    try (NvLog log = small(folder).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(7, 30));
      log.checkpoint(lsns.get(25));
    }
    NvLog.resize(ring(folder), MIB);
    try (NvLog log = small(folder).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(25, 30));
    }
  }

  @Test
  void badOptionsNameTheLimitAndTheValue() {
    assertThatThrownBy(() -> small(folder).capacity(1000)).hasMessageContainingAll("1 MiB", "1000");
    assertThatThrownBy(() -> small(folder).archiveWatermark(Double.NaN))
        .hasMessageContaining("NaN");
    assertThatThrownBy(() -> small(folder).flushInterval(Duration.ZERO))
        .hasMessageContaining("positive");
    assertThatThrownBy(small(folder).keepArchive(true)::open).hasMessageContaining("archiveTo");
    assertThatThrownBy(small(folder).onCheckpointNeeded(2, log -> {})::open)
        .hasMessageContaining("0.9");
    assertThatThrownBy(small(folder).emulatedWriteLatency(Duration.ofNanos(1))::open)
        .hasMessageContaining("EMULATED_PMEM");
    assertThat(folder).isEmptyDirectory();
  }

  /** Only a lower bound, which no slow machine can break. */
  @Test
  void emulatedLatencyDelaysEachFence() throws IOException {
    Duration latency = Duration.ofMillis(5);
    try (NvLog log = small(folder, Medium.EMULATED_PMEM).emulatedWriteLatency(latency).open()) {
      log.append(bytes("raises the limit"));
      long start = System.nanoTime();
      log.append(bytes("a"));

      assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(latency.toNanos());
    }
  }
}
