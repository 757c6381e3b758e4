package io.nvlog.damage;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.engine.AriesLog;
import io.nvlog.engine.PageDiff;
import io.nvlog.error.MalformedDiffException;
import io.nvlog.error.NvLogException;
import io.nvlog.hostile.Snapshot;
import io.nvlog.hostile.TappedHost;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Feeds each parser wrong fields behind right checksums. Such a file may be a valid log with other
 * contents, so the only demand is that reading it ends, in records or in a named error.
 */
class FuzzTest {
  private static final int HORIZON = 64;
  private static final int END_OF_FIELDS = 136;

  @TempDir Path folder;

  @Test
  void superblocks() throws IOException {
    List<Specimen> logs =
        List.of(Specimen.inRing(folder.resolve("a")), Specimen.inArchive(folder.resolve("b")));
    Snapshot original = Snapshot.of(folder);
    Fuzzer.run(
        100,
        fuzzer -> {
          original.restore();
          Specimen log = fuzzer.oneOf(logs);
          Forgery file = new Forgery(Files.readAllBytes(log.ring));
          if (fuzzer.random.nextInt(4) == 0) {
            long limit = fuzzer.number(log.endLsn) & -LimitWord.GRAIN;
            long word = LimitWord.encode(limit, file.bytes.getLong(Forgery.SALT));
            file.bytes.putLong(SuperblockLayout.LIMIT_OFFSET, word);
          }
          file.bytes.putInt(Forgery.AT_HOLE, fuzzer.random.nextInt(5));
          fuzzer.mutateFields(file.bytes, Forgery.SEQUENCE, END_OF_FIELDS);
          RingBytes.overwrite(log.ring, 0, file.withSuperblocksMended());
          return survives(() -> assertThat(NvLog.describe(log.ring).toString()).isNotEmpty())
              && use(log);
        });
  }

  @Test
  void framesInTheRing() throws IOException {
    Specimen log = Specimen.inRing(folder);
    byte[] original = Files.readAllBytes(log.ring);
    Fuzzer.run(
        150,
        fuzzer -> {
          Forgery file = new Forgery(original);
          mutateFrames(
              fuzzer, file, Specimen.offsetOf(log.firstLsn), Specimen.offsetOf(log.endLsn));
          if (fuzzer.random.nextBoolean()) {
            // As a crash leaves it, so that recovery has to drop, seal and undo.
            file.bytes.putInt(Forgery.AT_HOLE, fuzzer.random.nextInt(1, 5));
            file.bytes.putLong(HORIZON, log.firstLsn);
          }
          RingBytes.overwrite(log.ring, 0, file.withSuperblocksMended());
          return use(log);
        });
  }

  @Test
  void segments() throws IOException {
    Specimen log = Specimen.inArchive(folder);
    Snapshot original = Snapshot.of(folder);
    Fuzzer.run(
        100,
        fuzzer -> {
          original.restore();
          mutateSegment(fuzzer, fuzzer.oneOf(log.segments()));
          long fromLsn = Math.max(0, fuzzer.number(log.firstLsn));
          survives(() -> NvLog.replayArchive(log.archive(), fromLsn, Long.MAX_VALUE, _ -> {}));
          return survives(() -> NvLog.replayArchive(log.archive(), 0, Long.MAX_VALUE, _ -> {}))
              & use(log);
        });
  }

  private static void mutateSegment(Fuzzer fuzzer, Path segment) throws IOException {
    Forgery file = new Forgery(Files.readAllBytes(segment));
    Path target = segment;
    switch (fuzzer.random.nextInt(4)) {
      case 0 -> fuzzer.mutateFields(file.bytes, Forgery.VERSION, SegmentHeader.LENGTH);
      case 1 -> {
        // Name, size and header agree on a place where the segment does not belong.
        long fromLsn = fuzzer.number(Specimen.firstLsnOf(segment)) & Long.MAX_VALUE;
        file.bytes.putLong(40, fromLsn);
        file.bytes.putLong(48, fromLsn + file.bytes.limit() - SegmentHeader.LENGTH);
        target = segment.resolveSibling(HexFormat.of().toHexDigits(fromLsn) + ".nvseg");
      }
      default -> mutateFrames(fuzzer, file, SegmentHeader.LENGTH, file.bytes.limit());
    }
    Files.write(target, file.withSegmentHeaderMended());
  }

  private static void mutateFrames(Fuzzer fuzzer, Forgery file, int from, int to) {
    List<Integer> frames = file.frames(from, to);
    for (int count = fuzzer.random.nextInt(1, 3); count > 0; count--) {
      int at = fuzzer.oneOf(frames);
      if (fuzzer.random.nextInt(8) == 0) {
        fuzzer.mutateFields(file.bytes, at + Forgery.DISTANCE, at + Frame.GAP_MARKER_LENGTH);
        file.makeGapMarker(at);
      } else {
        fuzzer.mutateFields(
            file.bytes, at + Forgery.DISTANCE, at + Frame.HEADER_LENGTH + Frame.UNDO_NEXT_LENGTH);
        file.mendFrame(at);
      }
    }
  }

  @Test
  void pageDiffs() {
    Fuzzer.run(
        1000,
        fuzzer -> {
          byte[] before = Logs.numbered(1, fuzzer.oneOf(List.of(8, 200, 4096, 70_000)));
          byte[] after = before.clone();
          for (int changes = fuzzer.random.nextInt(8); changes > 0; changes--) {
            after[fuzzer.random.nextInt(after.length)]++;
          }
          byte[] payload = PageDiff.between(fuzzer.number(7), before, after).toByteArray();
          int from = fuzzer.random.nextInt(payload.length);
          switch (fuzzer.random.nextInt(4)) {
            case 0 -> payload = Arrays.copyOf(payload, from + fuzzer.random.nextInt(4));
            case 1 -> Arrays.fill(payload, from, Math.min(from + 9, payload.length), (byte) -1);
            default -> payload[from] = (byte) fuzzer.number(payload[from]);
          }
          return applies(payload, before);
        });
  }

  private static boolean applies(byte[] payload, byte[] page) {
    PageDiff diff;
    try {
      diff = PageDiff.parse(payload);
    } catch (MalformedDiffException e) {
      return false;
    }
    byte[] undone = page.clone();
    try {
      diff.undo(undone);
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageContaining("the diff is for a page of");
      return false;
    }
    diff.redo(page);
    diff.inverse().redo(page);
    assertThat(Arrays.mismatch(page, undone)).isEqualTo(-1);
    return true;
  }

  @Test
  void optionValues() {
    Path ring = Logs.ring(folder);
    Fuzzer.run(
        100,
        fuzzer -> {
          Files.deleteIfExists(ring);
          NvLogBuilder builder = new BuilderImpl(ring, TappedHost.withoutSyncs());
          NvLog opened;
          try {
            setOption(fuzzer, builder);
            // Checked above but never used, so that no case writes a huge file.
            opened = builder.capacity(Logs.MIB).medium(Medium.PAGE_CACHE).open();
          } catch (IllegalArgumentException e) {
            assertThat(e.getMessage()).containsAnyOf("must", "needs");
            return false;
          }
          try (NvLog log = opened) {
            log.append(Logs.bytes("usable"));
            assertThat(Logs.replayedTexts(log)).containsExactly("usable");
          }
          return true;
        });
  }

  private static void setOption(Fuzzer fuzzer, NvLogBuilder builder) {
    Duration duration =
        fuzzer.random.nextBoolean()
            ? Duration.ofSeconds(fuzzer.number(1))
            : Duration.ofNanos(fuzzer.number(1));
    double fraction =
        fuzzer.oneOf(
            List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE, -0.0, 0.9, 1.0, 1e300));
    switch (fuzzer.random.nextInt(6)) {
      case 0 -> builder.capacity(fuzzer.number(Logs.MIB));
      case 1 -> builder.fullTimeout(duration);
      case 2 -> builder.flushInterval(duration);
      case 3 -> builder.emulatedWriteLatency(duration);
      case 4 -> builder.archiveWatermark(fraction);
      default -> builder.onCheckpointNeeded(fraction, _ -> {});
    }
  }

  /** Reads a log in every way, then recovers it, writes to it and reads it again. */
  private static boolean use(Specimen specimen) throws IOException {
    NvLogBuilder builder = specimen.builder().fullTimeout(Duration.ZERO);
    boolean readable =
        survives(
            () -> {
              try (NvLog log = builder.openMode(OpenMode.READ_ONLY).open()) {
                readEverything(log);
              }
            });
    survives(
        () -> {
          try (NvLog log = builder.openMode(OpenMode.OPEN_ONLY).open()) {
            AriesLog.recover(log, Specimen.ECHO);
            long lsn = log.append(Specimen.STATE);
            assertThat(log.read(lsn).toByteArray()).isEqualTo(Specimen.STATE);
            readEverything(log);
            log.checkpoint(lsn);
          }
        });
    return readable;
  }

  private static void readEverything(NvLog log) throws IOException {
    log.scan(
        log.checkpointLsn(),
        record -> assertThat(log.read(record.lsn()).length()).isEqualTo(record.length()));
    int replayed = Logs.replayed(log).size();
    int[] tailed = {0};
    try (LogTail tail = log.tail(log.checkpointLsn())) {
      while (tail.poll(Duration.ZERO, _ -> tailed[0]++)) {
        assertThat(tail.position()).isLessThanOrEqualTo(log.endLsn());
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    assertThat(tailed[0]).isEqualTo(replayed);
  }

  private interface Action {
    void run() throws IOException;
  }

  private static boolean survives(Action action) throws IOException {
    try {
      action.run();
      return true;
    } catch (NvLogException e) {
      return false;
    }
  }
}
