package io.nvlog.files;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.hostile.Snapshot;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that is done to a copy changes the original, and a log that has moved is still one. */
class CopiesTest {
  @TempDir Path folder;

  private Path home;
  private Path ring;
  private Path archive;

  @BeforeEach
  void writeTheOriginal() throws IOException {
    home = folder.resolve("home");
    ring = Files.createDirectories(home.resolve("wal")).resolve("ring");
    archive = home.resolve("old/segments");
    append(ring, archive, "first");
  }

  private static NvLogBuilder log(Path ring, Path archive) {
    return NvLog.builder(ring).capacity(Logs.MIB).archiveTo(archive);
  }

  private static void append(Path ring, Path archive, String text) throws IOException {
    try (NvLog log = log(ring, archive).open()) {
      log.append(Logs.bytes(text));
      log.archiveNow();
    }
  }

  private static void assertHolds(Path ring, String... texts) throws IOException {
    try (NvLog log = NvLog.builder(ring).openMode(OpenMode.READ_ONLY).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly(texts);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy", "copy of a resized ring", "copy of a moved ring", "hard link"})
  void aRingAloneCannotTouchTheOriginalsArchive(String kind) throws IOException {
    Path copy = folder.resolve("copy");
    if (kind.contains("resized")) {
      NvLog.resize(ring, 2 * Logs.MIB);
    }
    if (kind.contains("link")) {
      Files.createLink(copy, ring);
    } else {
      Files.copy(ring, copy);
    }
    if (kind.contains("moved")) {
      ring = Files.move(ring, home.resolve("moved"));
      log(ring, archive).open().close();
    }
    Snapshot original = Snapshot.of(home);

    assertThatThrownBy(log(copy, archive)::open)
        .isInstanceOf(ArchiveMismatchException.class)
        .hasMessageContainingAll("a copy of " + ring.toRealPath(), "To adopt it");
    assertThatThrownBy(() -> assertHolds(copy)).isInstanceOf(ArchiveMismatchException.class);
    assertThatThrownBy(() -> NvLog.resize(copy, 3 * Logs.MIB))
        .isInstanceOf(ArchiveMismatchException.class);
    NvLog.delete(copy);

    assertThat(copy).doesNotExist();
    original.assertUnchanged();
    assertHolds(ring, "first");
  }

  @Test
  void aCopyIsAdoptedInEachWayThatTheRefusalNames() throws IOException {
    Path beside = Files.copy(ring, ring.resolveSibling("beside"));
    Path over = Files.copy(ring, folder.resolve("over"));
    append(beside, Trees.copy(archive, archive.resolveSibling("copied")), "beside");
    assertHolds(beside, "first", "beside");
    assertHolds(ring, "first");

    Files.move(over, ring, REPLACE_EXISTING);
    append(ring, archive, "over");

    Path heir = Files.copy(ring, folder.resolve("heir"));
    Files.delete(ring);
    append(heir, archive, "heir");
    assertHolds(heir, "first", "over", "heir");
  }

  @Test
  void aCopyOfTheWholeFolderUsesItsOwnArchiveWithoutBeingTold() throws IOException {
    Path backup = Trees.copy(home, folder.resolve("backup"));
    Path copy = backup.resolve("wal/ring");
    assertThatThrownBy(log(copy, archive)::open).isInstanceOf(ArchiveMismatchException.class);
    try (NvLog original = log(ring, archive).open()) {
      original.checkpoint(original.endLsn());
    }
    Snapshot original = Snapshot.of(home);

    assertHolds(copy, "first");
    NvLog.resize(copy, 2 * Logs.MIB);
    append(copy, backup.resolve("old/segments"), "second");
    assertHolds(copy, "first", "second");
    NvLog.delete(copy);

    assertThat(Snapshot.of(backup).contents()).isEmpty();
    original.assertUnchanged();
  }

  @Test
  void thePartsOfTwoCopiesThatWentTheirOwnWaysDoNotMix() throws IOException {
    Path backup = Trees.copy(home, folder.resolve("backup"));
    append(backup.resolve("wal/ring"), backup.resolve("old/segments"), "theirs");
    append(ring, archive, "ours");
    Files.move(backup.resolve("wal/ring"), ring, REPLACE_EXISTING);

    assertThatThrownBy(log(ring, archive)::open).hasMessageContaining("different copies");
  }

  @Test
  void aLogOpensAfterEachOfItsPartsHasMovedToAnotherFileSystem() throws IOException {
    ring = Trees.moveByCopying(ring, folder.resolve("ring"));
    append(ring, archive, "ring");
    archive = Trees.moveByCopying(archive, folder.resolve("archive"));
    append(ring, archive, "archive");
    ring = Trees.moveByCopying(ring, home.resolve("a"));
    archive = Trees.moveByCopying(archive, home.resolve("b"));
    append(ring, archive, "both");

    Path moved = Trees.moveByCopying(home, folder.resolve("moved"));
    Files.createSymbolicLink(home, moved);
    append(ring, archive, "linked");
    assertHolds(moved.resolve("a"), "first", "ring", "archive", "both", "linked");
  }

  /** A new file at the same path has another birth time and key, as after a change of device. */
  @ParameterizedTest
  @ValueSource(strings = {"rewritten", "renamed", "folder moved", "resized"})
  void deleteTakesTheArchiveAlong(String how) throws IOException {
    switch (how) {
      case "rewritten" -> Files.move(Trees.moveByCopying(ring, folder.resolve("away")), ring);
      case "renamed" -> ring = Files.move(ring, folder.resolve("renamed"));
      case "resized" -> NvLog.resize(ring, 2 * Logs.MIB);
      default -> ring = Trees.moveByCopying(home, folder.resolve("moved")).resolve("wal/ring");
    }
    NvLog.delete(ring);
    assertThat(Snapshot.of(folder).contents()).isEmpty();
  }

  @Test
  void aCopyLeavesTheArchiveAloneWhileTheOriginalIsOutOfSight() throws IOException {
    Path copy = Files.copy(ring, folder.resolve("copy"));
    ring = Files.move(ring, home.resolve("renamed"));
    Snapshot original = Snapshot.of(home);

    NvLog.resize(copy, 2 * Logs.MIB);
    NvLog.delete(copy);

    original.assertUnchanged();
    append(ring, archive, "second");
  }

  @Test
  void aLogOfFormatOneFindsTheArchiveBesideItAndThenOwnsIt() throws IOException {
    try (var zip = new ZipInputStream(getClass().getResourceAsStream("../fixture/format-1.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (entry.getName().startsWith("archived/") && !entry.isDirectory()) {
          Files.createDirectories(folder.resolve(entry.getName()).getParent());
          Files.copy(zip, folder.resolve(entry.getName()));
        }
      }
    }
    Path old = folder.resolve("archived");
    try (NvLog log = Logs.small(old).openMode(OpenMode.READ_ONLY).open()) {
      assertThat(log.replay(0, _ -> {})).isEqualTo(log.endLsn());
    }
    Path copy = Files.copy(Logs.ring(old), old.resolve("copy"));
    Snapshot segments = Snapshot.of(Logs.archive(old));
    NvLog.resize(copy, 2 * Logs.MIB);
    segments.assertUnchanged();

    log(Logs.ring(old), Logs.archive(old)).open().close();
    assertThatThrownBy(log(copy, Logs.archive(old))::open).hasMessageContaining("a copy of");
  }
}
