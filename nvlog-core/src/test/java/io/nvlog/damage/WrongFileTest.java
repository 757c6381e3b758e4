package io.nvlog.damage;

import static io.nvlog.damage.FlippedByteTest.assertDamagedAt;
import static io.nvlog.internal.format.SuperblockLayout.COPY_LENGTH;
import static io.nvlog.internal.format.SuperblockLayout.HEADER_LENGTH;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.damage.Specimen.Intact;
import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import io.nvlog.hostile.Snapshot;
import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are cut short, zeroed in part, another log's, newer, or no log at all. */
class WrongFileTest {
  private static final int PAGE = 4096;

  @TempDir Path folder;
  @TempDir Path elsewhere;

  @Test
  void aRingThatIsCutShortAnywhereIsRefused() throws IOException {
    Specimen log = Specimen.inRing(folder);
    long end = Specimen.offsetOf(log.endLsn);
    long size = Files.size(log.ring) - ClaimPage.LENGTH;
    for (long length :
        new long[] {size - 1, size - PAGE, end, end - 1, HEADER_LENGTH, COPY_LENGTH, PAGE, 8}) {
      RingBytes.cut(log.ring, length);

      assertThat(log.refusal())
          .isInstanceOf(LogDamagedException.class)
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void aFileThatEndsWithItsRingGetsItsClaimPageBack() throws IOException {
    try (NvLog log = Logs.small(folder).open()) {
      log.append(Logs.bytes("before"));
    }
    long size = Files.size(Logs.ring(folder));
    RingBytes.cut(Logs.ring(folder), size - ClaimPage.LENGTH);

    try (NvLog log = Logs.small(folder).open()) {
      log.append(Logs.bytes("after"));
      assertThat(Logs.replayedTexts(log)).containsExactly("before", "after");
    }
    assertThat(Logs.ring(folder)).hasSize(size);
  }

  @Test
  void aZeroedPageOfTheRingIsRefusedIfItHeldFramesAndOtherwiseLosesNothing() throws IOException {
    Specimen log = Specimen.inRing(folder);
    byte[] original = Files.readAllBytes(log.ring);
    for (int page = 0; page < original.length; page += PAGE) {
      RingBytes.overwrite(log.ring, page, new byte[PAGE]);

      if (page == Specimen.offsetOf(log.firstLsn)) {
        assertDamagedAt(log.refusal(), log.firstLsn);
      } else {
        assertThat(log.open(OpenMode.READ_ONLY)).as("page at " + page).isInstanceOf(Intact.class);
      }
      RingBytes.overwrite(log.ring, page, Arrays.copyOfRange(original, page, page + PAGE));
    }
  }

  @Test
  void aPageThatStillHoldsTheLapBeforeIsRefused() throws IOException {
    Specimen log = Specimen.inRing(folder);
    byte[] firstLap = Files.readAllBytes(log.ring);
    try (NvLog open = log.builder().open()) {
      while (open.endLsn() < log.firstLsn + Logs.MIB) {
        open.checkpoint(open.endLsn());
        open.append(
            new byte[(int) Math.min(100_000, log.firstLsn + Logs.MIB - open.endLsn()) - 40]);
      }
      open.checkpoint(open.endLsn());
      open.append(Logs.bytes("where the first record was"));
    }
    int page = Specimen.offsetOf(log.firstLsn);
    RingBytes.overwrite(log.ring, page, Arrays.copyOfRange(firstLap, page, page + PAGE));

    assertDamagedAt(log.refusal(), log.firstLsn + Logs.MIB);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, COPY_LENGTH})
  void aNewerHeaderCopyOfAnotherLogIsRefused(int copy) throws IOException {
    Specimen log = Specimen.inRing(folder);
    Logs.small(elsewhere).open().close();
    Forgery empty = new Forgery(Files.readAllBytes(Logs.ring(elsewhere)));
    empty.bytes.putLong(Forgery.SEQUENCE, 1000);
    RingBytes.overwrite(log.ring, copy, Arrays.copyOf(empty.withSuperblocksMended(), COPY_LENGTH));

    assertDamagedAt(log.refusal(), 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, PAGE, HEADER_LENGTH, 2 * Logs.MIB})
  void aForeignOrEmptyFileIsLeftAloneByEveryOperation(int length) throws IOException {
    Specimen log = Specimen.inRing(folder);
    byte[] noise = Arrays.copyOf(Logs.numbered(-1, length + 4), length);
    for (byte[] content : List.of(noise, new byte[length])) {
      Files.write(log.ring, content);

      assertThat(log.refusal()).isInstanceOf(LogFormatException.class);
      assertEveryToolRefuses(log);
    }
  }

  @Test
  void aHeaderThatKeepsAnArchiveButNamesNoneIsRefused() throws IOException {
    Specimen log = Specimen.inRing(folder);
    Forgery file = new Forgery(Files.readAllBytes(log.ring));
    file.bytes.putInt(Forgery.KEEP_ARCHIVE, 1);
    RingBytes.overwrite(log.ring, 0, file.withSuperblocksMended());

    assertDamagedAt(log.refusal(), 0);
  }

  @Test
  void aSegmentOrAFolderInPlaceOfTheRingIsNoLog() throws IOException {
    Specimen log = Specimen.inRing(folder);
    Files.copy(Specimen.inArchive(elsewhere).segments().getFirst(), log.ring, REPLACE_EXISTING);
    assertThat(log.refusal()).isInstanceOf(LogFormatException.class);

    Files.delete(log.ring);
    Files.createDirectory(log.ring);
    assertThat(log.refusal()).isInstanceOf(LogFormatException.class);
    assertEveryToolRefuses(log);
  }

  @ParameterizedTest
  @ValueSource(ints = {COPY_LENGTH, HEADER_LENGTH})
  void aNewerFormatInOneHeaderCopyOrBothIsRefused(int forgedLength) throws IOException {
    Specimen log = Specimen.inRing(folder);
    Forgery newer = new Forgery(Files.readAllBytes(log.ring));
    newer.bytes.putInt(Forgery.VERSION, SuperblockLayout.VERSION + 1);
    RingBytes.overwrite(log.ring, 0, Arrays.copyOf(newer.withSuperblocksMended(), forgedLength));

    assertThat(log.refusal())
        .isInstanceOf(LogFormatException.class)
        .hasMessageContaining("version " + (SuperblockLayout.VERSION + 1));
    assertEveryToolRefuses(log);
  }

  @Test
  void aNewerFormatInASegmentIsRefused() throws IOException {
    Specimen log = Specimen.inArchive(folder);
    Path segment = log.segments().get(1);
    Forgery newer = new Forgery(Files.readAllBytes(segment));
    newer.bytes.putInt(Forgery.VERSION, SuperblockLayout.VERSION + 1);
    Files.write(segment, newer.withSegmentHeaderMended());

    assertThat(log.refusal()).isInstanceOf(LogFormatException.class);
    assertThat(log.archiveError()).isInstanceOf(LogFormatException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aSegmentThatIsCutShortAnywhereIsRefused(int index) throws IOException {
    Specimen log = Specimen.inArchive(folder);
    Path segment = log.segments().get(index);
    // Every frame boundary, where a cut is hardest to notice, and the middle of every line.
    for (long length = Files.size(segment) - 32; length >= 0; length -= 32) {
      RingBytes.cut(segment, length);

      assertThat(log.refusal()).as("cut to " + length).isInstanceOf(LogDamagedException.class);
      assertThat(log.archiveError()).as("cut to " + length).isInstanceOf(LogDamagedException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"zeroed", "extended", "missing", "of another log", "its neighbour"})
  void aWrongSegmentIsRefusedAndNamed(String fault) throws IOException {
    Specimen log = Specimen.inArchive(folder);
    Path segment = log.segments().get(1);
    switch (fault) {
      case "zeroed" -> Files.write(segment, new byte[(int) Files.size(segment)]);
      case "extended" -> RingBytes.cut(segment, Files.size(segment) + 64);
      case "missing" -> Files.delete(segment);
      case "of another log" ->
          Files.copy(Specimen.inArchive(elsewhere).segments().get(1), segment, REPLACE_EXISTING);
      default -> Files.copy(log.segments().get(2), segment, REPLACE_EXISTING);
    }

    assertDamagedAt(log.refusal(), Specimen.firstLsnOf(segment));
    assertDamagedAt(log.archiveError(), Specimen.firstLsnOf(segment));
  }

  @Test
  void theArchiveOfAnotherLogIsRefused() throws IOException {
    Specimen log = Specimen.inArchive(folder);
    Files.copy(Specimen.inArchive(elsewhere).ring, log.ring, REPLACE_EXISTING);

    assertThat(log.refusal()).isInstanceOf(ArchiveMismatchException.class);
  }

  @Test
  void anOldCopyOfTheRingDoesNotCutBackItsArchive() throws IOException {
    Specimen log = Specimen.inArchive(folder);
    byte[] old = Files.readAllBytes(log.ring);
    try (NvLog open = log.builder().open()) {
      open.append(Logs.bytes("only in the archive"));
    }
    Files.write(log.ring, old);

    assertThat(log.refusal()).isInstanceOf(ArchiveMismatchException.class);
  }

  private static void assertEveryToolRefuses(Specimen log) throws IOException {
    Snapshot before = Snapshot.of(log.folder);
    assertThatThrownBy(() -> NvLog.describe(log.ring)).isInstanceOf(LogFormatException.class);
    assertThatThrownBy(() -> NvLog.delete(log.ring)).isInstanceOf(LogFormatException.class);
    assertThatThrownBy(() -> NvLog.resize(log.ring, 2 * Logs.MIB))
        .isInstanceOf(LogFormatException.class);
    before.assertUnchanged();
  }
}
