package io.nvlog.cli.inspect;

import io.nvlog.LsnRange;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.Superblock.Checkpoint;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.recovery.HoleRule;
import io.nvlog.internal.store.Archive;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads the headers of an archive's files. Frames check themselves, so no header is essential. */
final class ArchiveSurvey {
  private static final long MAX_LSN = Long.MAX_VALUE / 2;

  private final Disk disk;
  private final Path path;
  private final List<Extent> extents = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private @Nullable LogIdentity identity;
  private int segments;
  private int formatVersion;

  private ArchiveSurvey(Disk disk, Path path, @Nullable LogIdentity identity) {
    this.disk = disk;
    this.path = path;
    this.identity = identity;
  }

  /** Surveys a folder, as the archive of a ring with an identity, or of none. */
  static ArchiveSurvey ofFolder(Disk disk, Path folder, @Nullable LogIdentity ring)
      throws IOException {
    var survey = new ArchiveSurvey(disk, folder, ring);
    if (Archive.hasFiles(disk, folder)) {
      survey.addIdentityFile();
      for (Path file : disk.list(folder).stream().sorted().toList()) {
        if (Archive.lsnInName(file).isPresent()) {
          survey.addListedSegment(file);
        }
      }
      survey.extents.sort(Comparator.comparingLong(Extent::fromLsn));
    } else if (ring == null) {
      throw new LogFormatException(
          folder, "this folder holds no archive; name a ring file, or the folder of an archive");
    }
    return survey;
  }

  static ArchiveSurvey ofSegment(Disk disk, Path file) throws IOException {
    var survey = new ArchiveSurvey(disk, file, null);
    survey.addSegment(file);
    return survey;
  }

  private void addIdentityFile() throws IOException {
    Path file = Archive.identityFile(path);
    if (!disk.exists(file)) {
      problems.add(new Problem(file, "the file is missing"));
      return;
    }
    SegmentHeader header = readHeader(file);
    if (header != null && !belongs(header)) {
      problems.add(
          new Problem(file, "this is the archive of another log, " + header.identity().id()));
    }
  }

  private void addListedSegment(Path file) throws IOException {
    try {
      addSegment(file);
    } catch (NoSuchFileException e) {
      // A checkpoint has deleted it since. If it is needed, its range shows as missing.
    }
  }

  private void addSegment(Path file) throws IOException {
    long size = disk.size(file);
    SegmentHeader header = readHeader(file);
    OptionalLong named = Archive.lsnInName(file);
    segments++;
    long fromLsn = header == null ? named.orElse(0) : header.fromLsn();
    long toLsn =
        header == null
            ? fromLsn + (Math.max(size - SegmentHeader.LENGTH, Frame.LINE) & -Frame.LINE)
            : header.toLsn();
    if (fromLsn < Superblock.FIRST_LSN
        || toLsn <= fromLsn
        || toLsn > MAX_LSN
        || (fromLsn | toLsn) % Frame.LINE != 0) {
      problems.add(new Problem(file, "no segment can hold the LSNs that this one claims"));
    } else if (header != null && !belongs(header)) {
      problems.add(
          new Problem(file, "the segment belongs to another log, " + header.identity().id()));
    } else {
      if (named.orElse(fromLsn) != fromLsn) {
        problems.add(
            new Problem(file, "the segment starts at LSN " + fromLsn + ", not at its name"));
      }
      if (header != null && size != SegmentHeader.LENGTH + toLsn - fromLsn) {
        problems.add(wrongSize(file, size, SegmentHeader.LENGTH + toLsn - fromLsn));
      }
      extents.addAll(Extents.ofFile(file, size, fromLsn, toLsn, SegmentHeader.LENGTH));
    }
  }

  static Problem wrongSize(Path file, long size, long expected) {
    return new Problem(file, "the file has " + size + " bytes, and should have " + expected);
  }

  private @Nullable SegmentHeader readHeader(Path file) throws IOException {
    try (FileBytes bytes = FileBytes.open(disk, file)) {
      byte[] start = bytes.start(SegmentHeader.LENGTH);
      SegmentHeader header = SegmentHeader.decode(file, 0, start);
      formatVersion = Math.max(formatVersion, SegmentHeader.version(start));
      return header;
    } catch (LogDamagedException e) {
      problems.add(new Problem(file, "the file's header is unreadable"));
      return null;
    }
  }

  /** Without a ring, the first readable header says whose archive it is. */
  private boolean belongs(SegmentHeader header) {
    if (identity == null) {
      identity = header.identity();
    }
    return identity.equals(header.identity());
  }

  List<Extent> extents() {
    return extents;
  }

  List<Problem> problems() {
    return problems;
  }

  int segments() {
    return segments;
  }

  long startLsn(long ifEmpty) {
    return extents.isEmpty() ? ifEmpty : extents.getFirst().fromLsn();
  }

  long endLsn(long ifEmpty) {
    return extents.stream().mapToLong(Extent::toLsn).max().orElse(ifEmpty);
  }

  /**
   * With no ring to list the jumps of restores, they show as vast distances between segments. If a
   * jump's marker is lost, the line after the earlier segment is taken for its place.
   */
  private Jumps findJumps(LogIdentity log) throws IOException {
    List<LsnRange> jumps = new ArrayList<>();
    try (var cursor = new FrameCursor(new Frame(log.salt()), new ExtentReader(disk, extents))) {
      for (int i = 1; i < extents.size(); i++) {
        long endLsn = extents.get(i - 1).toLsn();
        long nextLsn = extents.get(i).fromLsn();
        if (nextLsn - endLsn + Frame.LINE >= Jumps.MIN_LENGTH) {
          boolean marked = cursor.tryLoad(endLsn - Frame.LINE, endLsn) && cursor.endLsn() > endLsn;
          jumps.add(
              marked ? new LsnRange(cursor.lsn(), cursor.endLsn()) : new LsnRange(endLsn, nextLsn));
        }
      }
    }
    return new Jumps(jumps);
  }

  /** Describes the archive as a closed log whose checkpoint is at its start. */
  Subject alone() throws IOException {
    if (identity == null) {
      throw new LogDamagedException(path, 0, "no header says which log this is; name its ring");
    }
    long startLsn = startLsn(Superblock.FIRST_LSN);
    long endLsn = endLsn(startLsn);
    Superblock block =
        Superblock.fresh(identity, RingFiles.DEFAULT_CAPACITY, ArchiveSetting.NONE)
            .withCheckpoint(new Checkpoint(startLsn, startLsn, new byte[0]))
            .withHead(endLsn)
            .withStable(endLsn);
    Jumps jumps = findJumps(identity);
    var header = new Header(jumps.addTo(block), 0, 0, endLsn, false);
    return new Subject(
        disk,
        path,
        Subject.State.ARCHIVE,
        header,
        formatVersion,
        HoleRule.withoutClaims(header, disk.bootId()),
        startLsn,
        endLsn,
        Extents.cover(extents, jumps, startLsn, endLsn, path),
        null,
        segments,
        problems);
  }
}
