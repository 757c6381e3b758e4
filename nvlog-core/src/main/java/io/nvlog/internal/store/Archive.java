package io.nvlog.internal.store;

import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.ArchiveOwner;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.ring.Ring;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A folder of segments. Each is named for its first LSN, starts and ends on frame boundaries, and
 * never changes once it has its name. One thread changes the archive at a time; any may read it.
 */
public final class Archive {
  private static final String IDENTITY_FILE = "archive.id";
  private static final Pattern SEGMENT_NAME = Pattern.compile("([0-7][0-9a-f]{15})\\.nvseg");
  private static final int COPY_LENGTH = 256 << 10;

  private final Disk disk;
  private final Path folder;
  private final LogIdentity identity;

  /** From each segment's first LSN to its end, as its size tells. */
  private final NavigableMap<Long, Long> segments = new ConcurrentSkipListMap<>();

  private volatile @Nullable ArchiveOwner owner;

  /**
   * What an identity file says. It names no owner until a writer of format 2 has opened the log.
   */
  record Label(LogIdentity identity, @Nullable ArchiveOwner owner) {}

  private Archive(Disk disk, Path folder, Label label) {
    this.disk = disk;
    this.folder = folder;
    this.identity = label.identity();
    this.owner = label.owner();
  }

  /** Lists the archive in a folder, if it has one. */
  public static Optional<Archive> find(Disk disk, Path folder) throws IOException {
    if (!disk.exists(identityFile(folder))) {
      return Optional.empty();
    }
    Archive archive = new Archive(disk, folder, readLabel(disk, folder));
    for (Path segment : disk.list(folder)) {
      OptionalLong named = lsnInName(segment);
      if (named.isPresent()) {
        long fromLsn = named.getAsLong();
        // No segment is empty. One that seems so must still be read, so that the cut is noticed.
        long length = Math.max(Frame.LINE, disk.size(segment) - SegmentHeader.LENGTH);
        archive.segments.put(fromLsn, fromLsn + length);
      }
    }
    return Optional.of(archive);
  }

  static Label readLabel(Disk disk, Path folder) throws IOException {
    Path file = identityFile(folder);
    try (Disk.Input input = disk.open(file)) {
      LogIdentity identity = readHeader(input, file, 0).identity();
      long length = Math.min(disk.size(file) - SegmentHeader.LENGTH, ArchiveOwner.MAX_LENGTH);
      if (length <= 0) {
        return new Label(identity, null);
      }
      byte[] bytes = new byte[(int) length];
      input.read(SegmentHeader.LENGTH, bytes, 0, bytes.length);
      return new Label(identity, ArchiveOwner.decode(file, bytes));
    }
  }

  /** Tells whether a folder holds any file of an archive. */
  public static boolean hasFiles(Disk disk, Path folder) throws IOException {
    return disk.exists(identityFile(folder))
        || (disk.exists(folder)
            && disk.list(folder).stream().anyMatch(file -> lsnInName(file).isPresent()));
  }

  /** Returns the first LSN of a segment, or nothing if the file is not named as one. */
  public static OptionalLong lsnInName(Path file) {
    Matcher name = SEGMENT_NAME.matcher(String.valueOf(file.getFileName()));
    return name.matches()
        ? OptionalLong.of(Long.parseLong(name.group(1), 16))
        : OptionalLong.empty();
  }

  /** Returns the file that says whose archive a folder is. */
  public static Path identityFile(Path folder) {
    return folder.resolve(IDENTITY_FILE);
  }

  /** Returns an archive for a folder that has none. It has no file until {@link #establish}. */
  public static Archive empty(Disk disk, Path folder, LogIdentity identity) {
    return new Archive(disk, folder, new Label(identity, null));
  }

  /** Marks the folder as this log's, and leaves it to the first ring that is opened with it. */
  public void establish() throws IOException {
    writeLabel(new byte[0]);
  }

  /**
   * Marks the folder as one ring's. That has to be stable by then: an archive that outlived it
   * would keep the log from being created again.
   */
  void assignTo(ArchiveOwner newOwner) throws IOException {
    try {
      writeLabel(newOwner.encode());
    } finally {
      owner = disk.exists(identityFile(folder)) ? readLabel(disk, folder).owner() : null;
    }
  }

  private void writeLabel(byte[] trailer) throws IOException {
    byte[] label =
        Arrays.copyOf(
            new SegmentHeader(identity, 0, 0).encode(), SegmentHeader.LENGTH + trailer.length);
    System.arraycopy(trailer, 0, label, SegmentHeader.LENGTH, trailer.length);
    disk.publish(identityFile(folder), label.length, output -> output.write(label, label.length));
  }

  @Nullable ArchiveOwner owner() {
    return owner;
  }

  /**
   * Throws unless the path still leads to this archive. An unmounted disk leaves an empty folder,
   * and what is written there is lost from sight when the disk returns.
   */
  public void checkInPlace() throws IOException {
    if (!disk.exists(identityFile(folder))) {
      throw new ArchiveMismatchException(folder, "the archive is gone; is its disk mounted?");
    }
    if (!readLabel(disk, folder).equals(new Label(identity, owner))) {
      throw new ArchiveMismatchException(folder, "another archive has taken this one's place");
    }
  }

  /** A folder without the newest segment is an old copy, unless all its segments were trimmed. */
  private void checkCurrent(long neededLsn) throws IOException {
    checkInPlace();
    Map.Entry<Long, Long> newest = segments.lastEntry();
    if (newest != null
        && !disk.exists(file(newest.getKey()))
        && (newest.getValue() > neededLsn
            || disk.list(folder).stream().anyMatch(file -> lsnInName(file).isPresent()))) {
      throw new ArchiveMismatchException(
          file(newest.getKey()), "the archive's newest segment is gone; put it back");
    }
  }

  static SegmentHeader readHeader(Disk.Input input, Path file, long lsn) throws IOException {
    byte[] header = new byte[SegmentHeader.LENGTH];
    try {
      input.read(0, header, 0, header.length);
    } catch (EOFException e) {
      throw new LogDamagedException(file, lsn, "the file is cut short");
    }
    return SegmentHeader.decode(file, lsn, header);
  }

  /** Returns the folder. */
  public Path folder() {
    return folder;
  }

  /** Returns whose archive this is. */
  public LogIdentity identity() {
    return identity;
  }

  /** Returns where the oldest segment starts, or {@code ifEmpty}. */
  public long firstLsn(long ifEmpty) {
    Map.Entry<Long, Long> first = segments.firstEntry();
    return first == null ? ifEmpty : first.getKey();
  }

  /** Returns where the newest segment ends, or {@code ifEmpty}. */
  public long endLsn(long ifEmpty) {
    Map.Entry<Long, Long> last = segments.lastEntry();
    return last == null ? ifEmpty : last.getValue();
  }

  /** Returns a view of the segments, from the first LSN of each to its end. */
  public NavigableMap<Long, Long> segments() {
    return Collections.unmodifiableNavigableMap(segments);
  }

  /** Returns a reader for one thread. */
  public FrameSource reader() {
    return new SegmentReader(disk, this);
  }

  /** Returns the file that holds an LSN, or should. */
  Path fileOf(long lsn) {
    Map.Entry<Long, Long> segment = segments.floorEntry(lsn);
    return file(segment == null || segment.getValue() <= lsn ? lsn : segment.getKey());
  }

  /** Returns the header that the segment with an LSN should have. */
  SegmentHeader segmentOf(long lsn) throws IOException {
    Map.Entry<Long, Long> segment = segments.floorEntry(lsn);
    if (segment == null || segment.getValue() <= lsn) {
      throw missing(segment == null ? lsn : segment.getValue());
    }
    return new SegmentHeader(identity, segment.getKey(), segment.getValue());
  }

  LogDamagedException missing(long lsn) {
    String problem =
        "an archive segment is missing or cut short: %s, or the one before it"
            .formatted(fileOf(lsn).getFileName());
    return new LogDamagedException(folder, lsn, problem);
  }

  /** Tells whether a segment starts below an LSN and ends above it. */
  boolean hasSegmentAcross(long lsn) {
    Map.Entry<Long, Long> segment = segments.lowerEntry(lsn);
    return segment != null && segment.getValue() > lsn;
  }

  /** Throws unless segments cover a range, with no gap but for the jumps. */
  public void requireRange(long fromLsn, long toLsn, Jumps jumps) throws IOException {
    for (long lsn = fromLsn; lsn < toLsn; ) {
      long endLsn = segmentOf(lsn).toLsn();
      lsn = jumps.stopAfterFirst(endLsn - Frame.LINE, endLsn);
    }
  }

  /** Returns the jumps between the segments, which leaves out one that ends the newest. */
  public Jumps jumps() throws IOException {
    return ArchiveJumps.find(this, segments);
  }

  /**
   * Copies a range of the ring to a new segment, durably, and sees that it went into this archive.
   *
   * @param neededLsn the oldest frame that the log still needs
   */
  public void add(Ring ring, long fromLsn, long toLsn, long neededLsn) throws IOException {
    checkCurrent(neededLsn);
    byte[] header = new SegmentHeader(identity, fromLsn, toLsn).encode();
    byte[] chunk = new byte[(int) Math.min(COPY_LENGTH, toLsn - fromLsn)];
    disk.publish(
        file(fromLsn),
        header.length + toLsn - fromLsn,
        output -> {
          output.write(header, header.length);
          for (long lsn = fromLsn; lsn < toLsn; lsn += chunk.length) {
            int length = (int) Math.min(chunk.length, toLsn - lsn);
            ring.load(lsn, chunk, 0, length);
            output.write(chunk, length);
          }
        });
    checkCurrent(neededLsn);
    if (!disk.exists(file(fromLsn))) {
      throw new ArchiveMismatchException(folder, "the folder was replaced while it was written to");
    }
    segments.put(fromLsn, toLsn);
  }

  /** Deletes the segments that end at or below an LSN. */
  public void deleteBelow(long lsn) throws IOException {
    for (Map.Entry<Long, Long> segment : segments.headMap(lsn, false).entrySet()) {
      if (segment.getValue() <= lsn) {
        checkInPlace();
        delete(segment.getKey());
      }
    }
  }

  /**
   * Deletes what a crash in mid-archiving left: a partial file, or a segment that the head had not
   * moved past, whose frames the ring still has.
   */
  public void deleteLeftovers(long headLsn) throws IOException {
    for (Map.Entry<Long, Long> segment : segments.entrySet()) {
      if (segment.getValue() > headLsn) {
        delete(segment.getKey());
      }
    }
    for (Path file : disk.list(folder)) {
      if (String.valueOf(file.getFileName()).endsWith(".nvseg" + Disk.PARTIAL_SUFFIX)) {
        disk.delete(file);
      }
    }
  }

  /** Deletes every file of the archive. The folder stays, since it may be a mount point. */
  public void deleteAll() throws IOException {
    deleteLeftovers(0);
    disk.syncFolder(folder); // segments that outlived the identity would be nobody's to delete
    disk.delete(identityFile(folder));
    disk.syncFolder(folder);
  }

  private void delete(long fromLsn) throws IOException {
    disk.delete(file(fromLsn));
    segments.remove(fromLsn);
  }

  private Path file(long fromLsn) {
    return segmentFile(folder, fromLsn);
  }

  /** Returns the file in a folder for the segment that starts at an LSN. */
  public static Path segmentFile(Path folder, long fromLsn) {
    return folder.resolve(HexFormat.of().toHexDigits(fromLsn) + ".nvseg");
  }
}
