package io.nvlog.cli.inspect;

import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.error.LogFormatException;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.recovery.Fate;
import io.nvlog.internal.recovery.HoleRule;
import io.nvlog.internal.store.Archive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A ring with its archive, an archive alone, or one segment, as the headers describe it.
 *
 * @param header the ring's, or one made up for an archive
 * @param formatVersion the ring's, or the highest among the files of an archive
 * @param rule what a recovery would keep after a hole
 * @param startLsn the first frame that can be wanted
 * @param endLsn where there can be no more frames; on a ring in use, no more durable ones
 * @param extents where each LSN between the two is
 * @param archive the folder that was read for the older part
 * @param segments how many segments were found
 */
public record Subject(
    Disk disk,
    Path path,
    State state,
    Header header,
    int formatVersion,
    HoleRule rule,
    long startLsn,
    long endLsn,
    List<Extent> extents,
    @Nullable Path archive,
    int segments,
    List<Problem> problems) {

  /** What kind of thing a subject is, and how its writer left it. */
  public enum State {
    CLOSED,
    CRASHED,
    IN_USE,

    /** An archive or a segment, without a ring. */
    ARCHIVE
  }

  /**
   * Reads the headers of whatever a path holds.
   *
   * @param archive the folder of a ring's archive, if that has moved
   */
  public static Subject of(Disk disk, Path path, @Nullable Path archive) throws IOException {
    if (!disk.exists(path)) {
      throw new NoSuchFileException(path.toString());
    }
    Path folder = path.toAbsolutePath().getParent();
    boolean namesFolder =
        folder != null && Archive.identityFile(folder).equals(path.toAbsolutePath());
    boolean isFolder = Files.isDirectory(path);
    if (!isFolder && !namesFolder && !isSegment(disk, path)) {
      return new RingSurvey(disk, path).run(archive);
    }
    if (archive != null) {
      throw new LogFormatException(path, "--archive goes with a ring, and this is not one");
    }
    if (folder != null && namesFolder) {
      return ArchiveSurvey.ofFolder(disk, folder, null).alone();
    }
    return (isFolder
            ? ArchiveSurvey.ofFolder(disk, path, null)
            : ArchiveSurvey.ofSegment(disk, path))
        .alone();
  }

  private static boolean isSegment(Disk disk, Path path) throws IOException {
    try (FileBytes file = FileBytes.open(disk, path)) {
      return Archive.lsnInName(path).isPresent() || SegmentHeader.hasMagic(file.start(Long.BYTES));
    }
  }

  /** Returns the fields of its header. */
  public Superblock block() {
    return header.superblock();
  }

  /** Returns whose ring it is, if it is Derby's. */
  public Optional<RingLabel> derby() {
    return Optional.ofNullable(RingLabel.decode(block().checkpoint().state()));
  }

  /** Tells whether a recovery now would allow for commits that a power loss took. */
  public boolean machineCrashAssumed() {
    return state == State.CRASHED && rule.cacheGone();
  }

  /** Tells whether a transaction has lost its start only because older segments were removed. */
  public boolean wasTrimmed(Fate fate) {
    return (state == State.ARCHIVE || block().archive().keep())
        && fate.id() < startLsn
        && fate.integrity() == Fate.Integrity.BEGAN_EARLIER
        && fate.ending() != Fate.Ending.IN_DOUBT;
  }

  /** Tells whether a writer has opened the ring since its header was read. */
  public boolean hasChanged() throws IOException {
    return state != State.ARCHIVE
        && new RingSurvey(disk, path).readHeader().sequence() != header.sequence();
  }

  /** Returns how far a writer has freed the log from an LSN on, since the header was read. */
  long freedUpTo(long lsn, Extent extent) throws IOException {
    if (state == State.ARCHIVE) {
      return extent.absence() == null && !disk.exists(extent.file()) ? extent.toLsn() : lsn;
    }
    Superblock now = new RingSurvey(disk, path).readHeader().superblock();
    return lsn >= block().headLsn() ? now.headLsn() : now.start().frameLsn();
  }
}
