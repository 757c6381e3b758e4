package io.nvlog.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.nvlog.LsnRange;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import io.nvlog.internal.store.Archive;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A log's bytes, wherever they are now: in the ring from the head on, and in the archive before it.
 * Readers take no lock. They copy from the ring, and then check that the head has not passed.
 */
public final class LogBytes {
  private final Ring ring;
  private final Superblocks superblocks;
  private final @Nullable Archive archive;
  private final Status status;
  private final NavigableMap<Long, Long> unmarkedGaps = new TreeMap<>();

  /** The last {@link #wholeStart} of an archive that was trimmed by hand. */
  private volatile LogStart trimmedStart = new LogStart(0, 0);

  LogBytes(Ring ring, Superblocks superblocks, @Nullable Archive archive, Status status) {
    this.ring = ring;
    this.superblocks = superblocks;
    this.archive = archive;
    this.status = status;
  }

  /** Makes readers see gaps that a read-only recovery cannot seal. Call it before any reads on. */
  void pretendSealed(List<LsnRange> gaps) {
    gaps.forEach(gap -> unmarkedGaps.put(gap.fromLsn(), gap.toLsn()));
  }

  /** Returns the oldest frame boundary that can be read. */
  public long floorLsn() {
    return start().frameLsn();
  }

  /** Returns how far back the log can be read. A kept archive may have been trimmed by hand. */
  public LogStart start() {
    Superblock block = superblocks.current();
    return archive != null && block.archive().keep()
        ? block.start().trimmedTo(archive.firstLsn(block.headLsn()), block.checkpoint())
        : block.start();
  }

  /** Returns a cursor for one thread, which must close it. */
  public FrameCursor cursor() {
    return new FrameCursor(ring.layout(), new Source());
  }

  /** Returns the first frame boundary at or after an LSN that is at most {@code boundLsn}. */
  public long seek(FrameCursor cursor, long lsn, long boundLsn) throws IOException {
    while (true) {
      LogStart start = start();
      long floorLsn = start.frameLsn();
      if (start.isPast(lsn)) {
        throw truncated(lsn);
      }
      try {
        return cursor.frameAtOrAfter(lsn, floorLsn, boundLsn);
      } catch (LogTruncatedException e) {
        // The search looks below the LSN, so a checkpoint can overtake it and free nothing wanted.
        if (floorLsn() == floorLsn) {
          throw e;
        }
      }
    }
  }

  /** As {@link #start}, but past any commit whose beginning was trimmed, which may take a scan. */
  public LogStart wholeStart() throws IOException {
    long floorLsn = floorLsn();
    Superblock block = superblocks.current();
    if (floorLsn <= block.start().frameLsn()) {
      return block.start();
    }
    LogStart known = trimmedStart;
    if (known.frameLsn() != floorLsn || known.position() < block.start().position()) {
      try (FrameCursor cursor = cursor()) {
        known = Trimmed.wholeStart(cursor, floorLsn, block);
      }
      trimmedStart = known;
    }
    return known;
  }

  private LogTruncatedException truncated(long lsn) throws IOException {
    return new LogTruncatedException(status.file(), lsn, wholeStart().firstLsn());
  }

  private final class Source implements FrameSource {
    private @Nullable FrameSource segments;

    /**
     * Nothing from this LSN on was freed under this superblock, which spares most reads a check.
     */
    private long checkedLsn;

    private @Nullable Superblock checkedBlock;

    @Override
    @SuppressWarnings("ReferenceEquality") // every change makes a new superblock
    public void read(long lsn, byte[] target, int from, int length) throws IOException {
      if (isInRing(lsn)) {
        try {
          ring.load(lsn, target, from, length);
        } catch (IOException | IllegalStateException e) {
          status.checkRunning(); // a close may have taken the mapping away
          throw e;
        }
        VarHandle.acquireFence();
        if (isInRing(lsn)) {
          return;
        }
      }
      Superblock block = superblocks.current();
      if (block != checkedBlock || lsn < checkedLsn) {
        checkNotFreed(lsn);
        checkedBlock = block;
        checkedLsn = lsn;
      }
      if (segments == null) {
        segments = requireNonNull(archive).reader();
      }
      try {
        segments.read(lsn, target, from, length);
      } catch (IOException e) {
        checkNotFreed(lsn); // a checkpoint may have deleted the segment meanwhile
        throw e;
      }
    }

    private boolean isInRing(long lsn) {
      return lsn >= superblocks.current().headLsn();
    }

    private void checkNotFreed(long lsn) throws IOException {
      if (lsn < floorLsn()) {
        throw truncated(lsn);
      }
    }

    @Override
    public Path fileOf(long lsn) {
      return segments == null || isInRing(lsn) ? status.file() : segments.fileOf(lsn);
    }

    @Override
    public long unmarkedGapEnd(long lsn) {
      Map.Entry<Long, Long> gap = unmarkedGaps.isEmpty() ? null : unmarkedGaps.floorEntry(lsn);
      return gap == null ? lsn : Math.max(lsn, gap.getValue());
    }

    @Override
    public void close() throws IOException {
      if (segments != null) {
        segments.close();
      }
    }
  }
}
