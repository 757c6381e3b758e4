package io.nvlog;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayed;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.replayedTexts;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppendTest {
  @TempDir Path folder;

  @OnEachMedium
  void everyKindOfPayloadComesBackAfterReopening(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open();
        Arena arena = Arena.ofConfined()) {
      ByteBuffer direct =
          ByteBuffer.allocateDirect(20).put(bytes("..buffer..")).position(2).limit(8);
      MemorySegment segment = arena.allocateFrom("segment").asSlice(0, 7);
      log.append(bytes("array"));
      log.append(bytes("..slice.."), 2, 5);
      log.append(direct);
      log.append(segment);
      log.append(7, payload -> payload.put(bytes("inplace")));
      log.append(new byte[0]);
      try (Transaction tx = log.begin()) {
        tx.append(bytes("..slice.."), 2, 5);
        tx.append(direct);
        tx.append(segment);
        tx.append(7, payload -> payload.put(bytes("inplace")));
        tx.commit();
      }
      assertThat(direct.position()).isEqualTo(2);
    }
    try (NvLog log = small(folder, medium).open()) {
      assertThat(replayedTexts(log))
          .containsExactly(
              "array", "slice", "buffer", "segment", "inplace", "", "slice", "buffer", "segment",
              "inplace");
      assertThat(log.recoveryReport().closedCleanly()).isTrue();
      assertThat(log.recoveryReport().committedTransactions()).isEqualTo(7);
    }
  }

  @OnEachMedium
  void arrayThatAnotherThreadChangesCannotDamageTheLog(Medium medium) throws Exception {
    byte[] shared = new byte[300];
    int appends = medium == Medium.FILE ? 100 : 30_000;
    AtomicBoolean done = new AtomicBoolean();
    Thread scribbler =
        Thread.ofPlatform()
            .start(
                () -> {
                  for (byte value = 0; !done.get(); value++) {
                    Arrays.fill(shared, value);
                  }
                });
    try (NvLog log = small(folder, medium).capacity(16 * MIB).open()) {
      for (int i = 0; i < appends; i++) {
        log.append(shared);
      }
    } finally {
      done.set(true);
      scribbler.join();
    }
    try (NvLog log = small(folder, medium).open()) {
      assertThat(log.recoveryReport().committedTransactions()).isEqualTo(appends);
    }
  }

  @OnEachMedium
  void recordsSurviveManyLapsOfTheRing(Medium medium) throws IOException {
    SplittableRandom random = new SplittableRandom(2);
    int next = 0;
    int oldest = 0;
    for (int run = 0; run < 4; run++) {
      try (NvLog log = small(folder, medium).capacity(MIB + 4096).open()) {
        assertThat(replayedNumbers(log)).isEqualTo(range(oldest, next));
        for (int i = 0; i < 150; i++) {
          long lsn = log.appendAsync(numbered(next++, random.nextInt(4, 30_000))).join();
          if (next % 20 == 0) {
            log.checkpoint(lsn);
            oldest = next - 1;
          }
        }
      }
    }
  }

  @OnEachMedium
  void concurrentWritersKeepTheirOrderAndLoseNothing(Medium medium) throws Exception {
    int threads = 8;
    int each = 300;
    try (NvLog log = small(folder, medium).capacity(8 * MIB).open();
        ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      List<Callable<Void>> writers = new ArrayList<>();
      for (int first : IntStream.range(0, threads).map(thread -> thread * each).toArray()) {
        writers.add(
            () -> {
              for (int number = first; number < first + each; number += 3) {
                log.append(numbered(number, 100));
                try (Transaction tx = log.begin()) {
                  tx.append(numbered(number + 1, 300));
                  tx.append(numbered(number + 2, 20));
                  tx.commit();
                }
              }
              return null;
            });
      }
      for (Future<Void> writer : pool.invokeAll(writers)) {
        writer.get();
      }
    }
    try (NvLog log = small(folder, medium).open()) {
      List<Integer> byWriter = new ArrayList<>(replayedNumbers(log));
      byWriter.sort(Comparator.comparing(number -> number / each));
      assertThat(byWriter).isEqualTo(range(0, threads * each));
    }
  }

  @OnEachMedium
  void oneThreadKeepsManyCommitsInFlight(Medium medium) throws IOException {
    List<CompletableFuture<Long>> futures = new ArrayList<>();
    try (NvLog log = small(folder, medium).open()) {
      for (int number = 0; number < 2000; number += 2) {
        futures.add(log.appendAsync(numbered(number, 50)));
        Transaction tx = log.begin();
        tx.append(numbered(number + 1, 50));
        futures.add(tx.commitAsync());
      }
    }
    assertThat(futures).allMatch(CompletableFuture::isDone);
    try (NvLog log = small(folder, medium).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 2000));
      assertThat(replayed(log).stream().map(LogRecord::commitLsn).toList())
          .isEqualTo(futures.stream().map(CompletableFuture::join).toList());
    }
  }

  @Test
  void aFutureMayCloseTheLog() throws IOException {
    NvLog log = small(folder, Medium.FILE).open();
    log.appendAsync(bytes("last")).thenRun(() -> assertDoesNotThrow(log::close)).join();

    assertThat(NvLog.describe(ring(folder)).closedCleanly()).isTrue();
  }

  @OnEachMedium
  void aQuarterOfTheRingFitsAndOneByteMoreIsRefused(Medium medium) throws IOException {
    try (NvLog log = small(folder, medium).open()) {
      assertThatThrownBy(() -> log.append(new byte[MIB / 4 + 1]))
          .isInstanceOf(TooLargeException.class)
          .hasMessageContainingAll("262145", "262144");
      for (int number = 0; number < 6; number++) {
        log.checkpoint(log.append(numbered(number, log.maxRecordLength())));
        assertThat(replayedNumbers(log)).containsExactly(number);
      }
    }
  }

  @OnEachMedium
  void aPayloadThatFailsLeavesNothingBehind(Medium medium) throws IOException {
    PayloadWriter failing =
        payload -> {
          payload.put(bytes("half"));
          throw new IOException("mine");
        };
    Arena arena = Arena.ofConfined();
    MemorySegment freed = arena.allocate(8);
    arena.close();
    try (NvLog log = small(folder, medium).open();
        Transaction tx = log.begin()) {
      tx.append(bytes("before"));
      long endLsn = log.endLsn();
      assertThatThrownBy(() -> log.append(8, failing)).hasMessage("mine");
      assertThatThrownBy(() -> tx.append(8, failing)).hasMessage("mine");
      assertThatThrownBy(() -> tx.append(freed)).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(() -> tx.append(8, payload -> tx.commit()))
          .hasMessageContaining("callback");
      assertThatThrownBy(() -> log.append(-1, failing))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> log.append(new byte[4], 2, 3))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThat(log.endLsn()).isEqualTo(endLsn);

      tx.append(4, payload -> payload.put((byte) 'x'));
      tx.commit();
      log.flush();
      assertThat(replayedTexts(log)).containsExactly("before", "x\0\0\0");
    }
  }

  @Test
  void aBufferKeptPastItsWriterThrows() throws IOException {
    try (NvLog log = small(folder).open()) {
      List<ByteBuffer> kept = new ArrayList<>();
      log.append(8, kept::add);

      assertThatThrownBy(() -> kept.getFirst().putInt(0, 1))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @Test
  void aRingBeyondFourGibibytesAddressesItsFarEnd() throws IOException {
    // A sparse file whose log already stands just below the end of the ring.
    long capacity = 5L << 30;
    long startLsn = capacity - 8192;
    Superblock block =
        Superblock.fresh(
                LogIdentity.random(new SplittableRandom(3)),
                capacity,
                Superblock.ArchiveSetting.NONE)
            .withCheckpoint(new Superblock.Checkpoint(startLsn, startLsn, new byte[0]))
            .withHead(startLsn)
            .withStable(startLsn);
    try (RandomAccessFile file = new RandomAccessFile(ring(folder).toFile(), "rw")) {
      file.setLength(SuperblockLayout.HEADER_LENGTH + capacity);
      try (Device device =
          Host.system().disk().map(ring(folder), new Disk.Mapping(Medium.FILE, true, 0))) {
        // Passing for the original keeps the open from filling all the holes.
        var run = new Superblock.Run(Superblock.AtHole.CLOSED, 0, device.fileIdentity());
        file.write(SuperblockLayout.encodeHeader(block.withRun(run, block.archive())));
      }
    }
    try (NvLog log = small(folder, Medium.FILE).open()) {
      for (int number = 0; number < 5; number++) {
        log.append(numbered(number, 3000));
      }
      assertThat(log.maxRecordLength()).isEqualTo(64 * MIB);
    }
    try (NvLog log = small(folder).openMode(OpenMode.READ_ONLY).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 5));
      assertThat(log.endLsn()).isGreaterThan(capacity);
    }
  }
}
