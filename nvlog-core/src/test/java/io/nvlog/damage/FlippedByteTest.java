package io.nvlog.damage;

import static io.nvlog.internal.format.SuperblockLayout.COPY_LENGTH;
import static io.nvlog.internal.format.SuperblockLayout.LIMIT_OFFSET;
import static io.nvlog.internal.format.SuperblockLayout.STATE_OFFSET;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.OpenMode;
import io.nvlog.damage.Specimen.Intact;
import io.nvlog.damage.Specimen.Refused;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.NvLogException;
import io.nvlog.hostile.Snapshot;
import io.nvlog.hostile.TappedHost;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.medium.Resources;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damages one byte at a time. Where the byte lies decides exactly what has to happen. */
class FlippedByteTest {
  private final SplittableRandom random = new SplittableRandom(1);
  private final Resources mappings = new Resources();

  @TempDir Path folder;

  private Snapshot undamaged;

  private interface Check {
    void run() throws IOException;
  }

  /** Each flip is undone, so whatever differs in the end was written by an open that must not. */
  @AfterEach
  void noFileWasTouched() throws IOException {
    mappings.close();
    if (undamaged != null) {
      undamaged.assertUnchanged();
    }
  }

  @Test
  void eachByteOfAFrameRefusesTheOpenAndNamesThatFrame() throws IOException {
    Specimen log = remember(Specimen.inRing(folder));
    int from = Specimen.offsetOf(log.firstLsn);
    int to = Specimen.offsetOf(log.endLsn);
    Map<Integer, Long> frames = frameOfEachByte(log.ring, from, to, log.firstLsn);

    for (int offset = from; offset < to; offset++) {
      Long lsn = frames.get(offset);
      whileFlipped(
          log.ring,
          offset,
          lsn == null
              ? () -> assertIntact(log, false)
              : () -> assertDamagedAt(errorForWriter(log), lsn));
    }
  }

  @Test
  void eachByteOfOneHeaderCopyIsReportedAndLosesNothing() throws IOException {
    Specimen log = remember(Specimen.inRing(folder));
    for (int offset = 0; offset < 2 * COPY_LENGTH; offset++) {
      if (isInHeader(offset)) {
        whileFlipped(log.ring, offset, () -> assertIntact(log, true));
      }
    }
  }

  @Test
  void aWriterRepairsTheHeaderCopyThatWasDamaged() throws IOException {
    Specimen log = Specimen.inRing(folder);
    for (int copy : new int[] {0, COPY_LENGTH}) {
      for (int offset : new int[] {0, 8, 12, 16, 64, LIMIT_OFFSET, STATE_OFFSET}) {
        RingBytes.flip(log.ring, copy + offset, 0x10);

        assertThat(log.open(OpenMode.OPEN_ONLY)).isInstanceOf(Intact.class);
        assertIntact(log, false);
      }
    }
  }

  @Test
  void theSameFieldDamagedInBothCopiesRefusesTheOpen() throws IOException {
    Specimen log = remember(Specimen.inRing(folder));
    for (int offset : new int[] {8, 12, 16, 64, 2000, LIMIT_OFFSET, STATE_OFFSET}) {
      RingBytes.flip(log.ring, offset, 0x10);
      whileFlipped(log.ring, COPY_LENGTH + offset, () -> assertDamagedAt(errorForWriter(log), 0));
      RingBytes.flip(log.ring, offset, 0x10);
    }
  }

  @Test
  void allTheOtherBytesTogetherChangeNothing() throws IOException {
    Specimen log = Specimen.inRing(folder);
    byte[] bytes = Files.readAllBytes(log.ring);
    for (int offset = 0; offset < bytes.length; offset++) {
      boolean inFrames =
          offset >= Specimen.offsetOf(log.firstLsn) && offset < Specimen.offsetOf(log.endLsn);
      if (!inFrames && !isInHeader(offset)) {
        bytes[offset] ^= (byte) random.nextInt(1, 256);
      }
    }
    RingBytes.overwrite(log.ring, 0, bytes);

    assertIntact(log, false);
    assertThat(log.open(OpenMode.OPEN_ONLY)).isInstanceOf(Intact.class);
  }

  @Test
  void eachByteOfASegmentRefusesTheOpenAndTheArchivesReplay() throws IOException {
    Specimen log = remember(Specimen.inArchive(folder));
    Path segment = log.segments().get(1);
    long firstLsn = Specimen.firstLsnOf(segment);
    int size = (int) Files.size(segment);
    Map<Integer, Long> frames = frameOfEachByte(segment, SegmentHeader.LENGTH, size, firstLsn);

    for (int offset = 0; offset < size; offset++) {
      Long lsn = offset < SegmentHeader.LENGTH ? Long.valueOf(firstLsn) : frames.get(offset);
      whileFlipped(
          segment,
          offset,
          () -> {
            if (lsn == null) {
              assertIntact(log, false);
              assertThat(log.archiveError()).isNull();
            } else {
              assertDamagedAt(errorForWriter(log), lsn);
              assertDamagedAt(log.archiveError(), lsn);
            }
          });
    }
  }

  @Test
  void eachByteOfTheArchivesIdentityFileRefusesTheOpen() throws IOException {
    Specimen log = remember(Specimen.inArchive(folder));
    Path file = log.archive().resolve("archive.id");
    for (int offset = 0; offset < Files.size(file); offset++) {
      whileFlipped(file, offset, () -> assertDamagedAt(errorForWriter(log), 0));
    }
  }

  private Specimen remember(Specimen log) throws IOException {
    undamaged = Snapshot.of(log.folder);
    log.host = TappedHost.keepingMappings(mappings);
    return log;
  }

  private static NvLogException errorForWriter(Specimen log) throws IOException {
    if (log.open(OpenMode.CREATE_OR_OPEN) instanceof Refused(var error)) {
      return error;
    }
    throw new AssertionError("the damage went unnoticed");
  }

  private static boolean isInHeader(int offset) {
    int inCopy = offset % COPY_LENGTH;
    return offset < 2 * COPY_LENGTH
        && (inCopy < LIMIT_OFFSET + Long.BYTES
            || (inCopy >= STATE_OFFSET && inCopy < STATE_OFFSET + Specimen.STATE.length));
  }

  /** Maps the offsets of headers and bodies, but not of padding, to the LSN of their frame. */
  private static Map<Integer, Long> frameOfEachByte(Path file, int from, int to, long firstLsn)
      throws IOException {
    Forgery view = new Forgery(Files.readAllBytes(file));
    Map<Integer, Long> frames = new HashMap<>();
    for (int start : view.frames(from, to)) {
      for (int i = 0; i < Frame.HEADER_LENGTH + view.bodyLength(start); i++) {
        frames.put(start + i, firstLsn + start - from);
      }
    }
    return frames;
  }

  private void whileFlipped(Path file, int offset, Check check) throws IOException {
    int mask = random.nextInt(1, 256);
    RingBytes.flip(file, offset, mask);
    try {
      check.run();
    } catch (AssertionError | IOException | RuntimeException e) {
      throw new AssertionError("with mask " + mask + " at offset " + offset + " of " + file, e);
    }
    RingBytes.flip(file, offset, mask);
  }

  private static void assertIntact(Specimen log, boolean copyDamaged) throws IOException {
    assertThat(log.open(OpenMode.READ_ONLY))
        .isInstanceOfSatisfying(
            Intact.class,
            intact -> assertThat(intact.report().headerCopyDamaged()).isEqualTo(copyDamaged));
  }

  static void assertDamagedAt(NvLogException error, long lsn) {
    assertThat(error)
        .isInstanceOfSatisfying(
            LogDamagedException.class, damage -> assertThat(damage.lsn()).isEqualTo(lsn));
  }
}
