package io.nvlog.internal.store;

import io.nvlog.LsnRange;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.BlockSource;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads an archive by LSN, with one segment open and one block of it in memory. */
final class SegmentReader extends BlockSource {
  private static final int BLOCK_LENGTH = 32 << 10;

  private final Disk disk;
  private final Archive archive;

  private @Nullable OpenSegment open;

  private record OpenSegment(Disk.Input input, long fromLsn, long toLsn) {}

  SegmentReader(Disk disk, Archive archive) {
    super(BLOCK_LENGTH);
    this.disk = disk;
    this.archive = archive;
  }

  /** Blocks are aligned, so that a walk backwards gains from them too. */
  @Override
  protected LsnRange loadBlock(long lsn, byte[] block) throws IOException {
    OpenSegment segment = segmentOf(lsn);
    long offset = (lsn - segment.fromLsn()) & -BLOCK_LENGTH;
    long blockLsn = segment.fromLsn() + offset;
    int length = (int) Math.min(BLOCK_LENGTH, segment.toLsn() - blockLsn);
    try {
      segment.input().read(SegmentHeader.LENGTH + offset, block, 0, length);
    } catch (EOFException e) {
      throw archive.missing(lsn);
    }
    return new LsnRange(blockLsn, blockLsn + length);
  }

  private OpenSegment segmentOf(long lsn) throws IOException {
    if (open != null && lsn >= open.fromLsn() && lsn < open.toLsn()) {
      return open;
    }
    close();
    SegmentHeader expected = archive.segmentOf(lsn);
    Path file = archive.fileOf(lsn);
    Disk.Input input;
    try {
      input = disk.open(file);
    } catch (NoSuchFileException e) {
      throw archive.missing(expected.fromLsn());
    }
    try {
      check(file, expected, Archive.readHeader(input, file, expected.fromLsn()));
    } catch (IOException e) {
      Resources.closeAfter(e, input);
      throw e;
    }
    open = new OpenSegment(input, expected.fromLsn(), expected.toLsn());
    return open;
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

  @Override
  public void close() throws IOException {
    OpenSegment segment = open;
    open = null;
    if (segment != null) {
      segment.input().close();
    }
  }
}
