package io.nvlog.internal.store;

import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads an archive by LSN. Going forwards, it has one segment open and one block of it in memory.
 * The records of a transaction may lie far apart, and a block for each would multiply the work. So
 * once it keeps being sent back, it maps the segments that it is sent back to. It can be used again
 * after a close.
 */
final class SegmentReader implements FrameSource {
  private static final int BLOCK_LENGTH = 32 << 10;
  private static final int STEPS_BACK_BEFORE_MAPPING = 16;
  private static final int MAX_MAPPED = 4096;

  private final Disk disk;
  private final Archive archive;
  private final byte[] block = new byte[BLOCK_LENGTH];
  private long blockLsn;
  private long blockEndLsn;
  private @Nullable OpenSegment open;

  /** By first LSN. */
  private final NavigableMap<Long, OpenSegment> mapped = new TreeMap<>();

  private @Nullable OpenSegment lastMapped;
  private int stepsBack;

  private record OpenSegment(Disk.Input input, long fromLsn, long toLsn) {
    boolean holds(long lsn) {
      return lsn >= fromLsn && lsn < toLsn;
    }
  }

  SegmentReader(Disk disk, Archive archive) {
    this.disk = disk;
    this.archive = archive;
  }

  @Override
  public void read(long lsn, byte[] target, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      done += readPart(lsn + done, target, from + done, length - done);
    }
  }

  private int readPart(long lsn, byte[] target, int from, int length) throws IOException {
    if (lsn < blockLsn || lsn >= blockEndLsn) {
      OpenSegment segment = mappedSegmentOf(lsn);
      if (segment != null) {
        int part = (int) Math.min(length, segment.toLsn() - lsn);
        copy(segment, lsn, target, from, part);
        return part;
      }
      loadBlock(lsn);
    }
    int part = (int) Math.min(length, blockEndLsn - lsn);
    System.arraycopy(block, (int) (lsn - blockLsn), target, from, part);
    return part;
  }

  /** Blocks are aligned, so that a short walk backwards gains from them too. */
  private void loadBlock(long lsn) throws IOException {
    OpenSegment segment = open;
    if (segment == null || !segment.holds(lsn)) {
      closeOpen();
      unmapDeleted();
      segment = openSegment(lsn, false);
      open = segment;
    }
    blockLsn = segment.fromLsn() + ((lsn - segment.fromLsn()) & -BLOCK_LENGTH);
    blockEndLsn = blockLsn; // a load that fails leaves nothing to trust
    int length = (int) Math.min(BLOCK_LENGTH, segment.toLsn() - blockLsn);
    copy(segment, blockLsn, block, 0, length);
    blockEndLsn = blockLsn + length;
  }

  private void copy(OpenSegment segment, long lsn, byte[] target, int from, int length)
      throws IOException {
    try {
      segment.input().read(SegmentHeader.LENGTH + lsn - segment.fromLsn(), target, from, length);
    } catch (EOFException e) {
      throw archive.missing(lsn);
    }
  }

  /** Returns null if the LSN is to be read in a block. */
  private @Nullable OpenSegment mappedSegmentOf(long lsn) throws IOException {
    if (lastMapped != null && lastMapped.holds(lsn)) {
      return lastMapped;
    }
    Map.Entry<Long, OpenSegment> known = mapped.floorEntry(lsn);
    if (known != null && known.getValue().holds(lsn)) {
      lastMapped = known.getValue();
      return lastMapped;
    }
    if (lsn >= blockLsn || ++stepsBack < STEPS_BACK_BEFORE_MAPPING) {
      return null;
    }
    if (mapped.size() == MAX_MAPPED) {
      unmapOldest();
    }
    OpenSegment segment = openSegment(lsn, true);
    mapped.put(segment.fromLsn(), segment);
    return segment;
  }

  /** A mapping would keep a deleted segment on the disk. */
  private void unmapDeleted() throws IOException {
    while (!mapped.isEmpty() && mapped.firstKey() < archive.firstLsn(Long.MAX_VALUE)) {
      unmapOldest();
    }
  }

  private void unmapOldest() throws IOException {
    lastMapped = null;
    mapped.pollFirstEntry().getValue().input().close();
  }

  private OpenSegment openSegment(long lsn, boolean map) throws IOException {
    SegmentHeader expected = archive.segmentOf(lsn);
    Path file = archive.fileOf(lsn);
    Disk.Input input;
    try {
      input = map ? disk.openMapped(file) : disk.open(file);
    } catch (NoSuchFileException e) {
      throw archive.missing(expected.fromLsn());
    }
    try {
      check(file, expected, Archive.readHeader(input, file, expected.fromLsn()));
    } catch (IOException e) {
      Resources.closeAfter(e, input);
      throw e;
    }
    return new OpenSegment(input, expected.fromLsn(), expected.toLsn());
  }

  private static void check(Path file, SegmentHeader expected, SegmentHeader found)
      throws LogDamagedException {
    if (!found.identity().equals(expected.identity())) {
      throw new LogDamagedException(
          file, expected.fromLsn(), "the segment belongs to another log, " + found.identity().id());
    }
    if (!found.equals(expected)) {
      throw new LogDamagedException(
          file,
          expected.fromLsn(),
          "the segment was written for LSNs %d to %d, which its name or size contradicts"
              .formatted(found.fromLsn(), found.toLsn()));
    }
  }

  @Override
  public Path fileOf(long lsn) {
    return archive.fileOf(lsn);
  }

  private void closeOpen() throws IOException {
    OpenSegment segment = open;
    open = null;
    if (segment != null) {
      segment.input().close();
    }
  }

  @Override
  public void close() throws IOException {
    stepsBack = 0;
    while (!mapped.isEmpty()) {
      unmapOldest();
    }
    closeOpen();
  }
}
