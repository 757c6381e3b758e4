package io.nvlog.internal.follow;

import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.recovery.Trimmed;
import io.nvlog.internal.store.Archive;
import io.nvlog.internal.store.Ownership;
import java.io.Closeable;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A log as seen from outside: its ring and its archive, while writers come, crash and go. It takes
 * no lock and changes nothing, so it cannot keep the writer from freeing what it has yet to read.
 * Not thread-safe.
 */
public final class LiveLog implements Closeable {
  private static final long REPLACEMENT_CHECK_NANOS = 500_000_000;

  private final Disk disk;
  private final Scheduler scheduler;
  private final Path file;
  private final LogIdentity identity;
  private WatchedRing ring;
  private DurableEnd durableEnd;
  private long checkedNanos;

  private LiveLog(Host host, Path file, WatchedRing ring) throws IOException {
    this.disk = host.disk();
    this.scheduler = host.scheduler();
    this.file = file;
    this.identity = ring.block().identity();
    this.ring = ring;
    this.durableEnd = new DurableEnd(ring, scheduler);
    this.checkedNanos = scheduler.nanoTime();
  }

  /** Starts to watch the log in a file, whether or not it has a writer. */
  public static LiveLog open(Host host, Path path) throws IOException {
    Path file = host.disk().resolve(path);
    return Resources.gather(
        resources -> new LiveLog(host, file, resources.add(WatchedRing.open(host.disk(), file))));
  }

  /** Returns the ring's resolved path. */
  public Path file() {
    return file;
  }

  /** Returns the superblock as it is now. */
  public Superblock header() throws IOException {
    return ring.block();
  }

  /** Returns an LSN that the log has not passed so far. */
  public long limit() throws IOException {
    return ring.limit();
  }

  /** Returns a frame boundary below which everything is durable, and can be read. */
  public long advanceDurable() throws IOException {
    long now = scheduler.nanoTime();
    if (now - checkedNanos >= REPLACEMENT_CHECK_NANOS) {
      moveToReplacement();
      checkedNanos = now;
    }
    return durableEnd.advance();
  }

  /** Tells cheaply that {@link #advanceDurable} is unlikely to get further. */
  public boolean looksQuiet() throws IOException {
    return durableEnd.looksQuiet();
  }

  /** Returns how soon {@link #advanceDurable} will get further even if nothing is written. */
  public long nanosUntilAdvance() {
    return durableEnd.nanosUntilSync();
  }

  /**
   * Returns an LSN that is above every commit which has been acknowledged. {@link #advanceDurable}
   * soon reaches it, unless the writer died and left a hole that only its recovery can close.
   */
  public long acknowledgedLsn() throws IOException {
    return durableEnd.newestFrameEndLsn();
  }

  /** Puts on stable storage what a writer has left in the page cache. */
  public void sync() throws IOException {
    ring.sync();
  }

  private void moveToReplacement() throws IOException {
    if (!ring.isReplaced()) {
      return;
    }
    WatchedRing old = ring;
    Resources.gather(
        resources -> {
          WatchedRing next = resources.add(WatchedRing.open(disk, file));
          if (!next.block().identity().equals(identity)) {
            throw new LogClosedException(file, "another log has taken the followed one's place");
          }
          if (next.limit() < durableEnd.advance()) {
            throw new LogClosedException(file, "an older copy has taken the followed log's place");
          }
          durableEnd = new DurableEnd(next, scheduler);
          ring = next;
          return next;
        });
    old.close();
  }

  /** Returns how far back the log can be read now. */
  private LogStart start() throws IOException {
    Superblock block = header();
    // Only if a kept archive may have been trimmed by hand does the header not tell.
    if (!block.archive().keep() || block.start().frameLsn() >= block.headLsn()) {
      return block.start();
    }
    return block.start().trimmedTo(listArchive().firstLsn(block.headLsn()), block.checkpoint());
  }

  /** Returns the oldest position that works now. */
  public long firstLsn() throws IOException {
    return wholeStart().firstLsn();
  }

  /** Returns the start, past any commit whose beginning was trimmed by hand. */
  public LogStart wholeStart() throws IOException {
    while (true) {
      try (FrameCursor cursor = cursor()) {
        return Trimmed.wholeStart(cursor, start().frameLsn(), header());
      } catch (LogTruncatedException e) {
        // More was trimmed meanwhile.
      }
    }
  }

  /**
   * Returns the first frame boundary at or after a position that is at most {@code boundLsn}.
   *
   * @throws LogTruncatedException if commits from there on are gone
   */
  public long seek(FrameCursor cursor, long position, long boundLsn) throws IOException {
    while (true) {
      long headLsn = header().headLsn();
      LogStart start = position >= headLsn ? header().start() : start();
      if (start.isPast(position)) {
        throw new LogTruncatedException(file, position, firstLsn());
      }
      long floorLsn = Math.max(start.frameLsn(), position >= headLsn ? headLsn : 0);
      try {
        return cursor.frameAtOrAfter(position, floorLsn, boundLsn);
      } catch (LogTruncatedException e) {
        // The search looks below the position, so the writer can overtake it and free nothing
        // wanted.
        if (start().frameLsn() <= floorLsn) {
          throw e;
        }
      }
    }
  }

  /** Returns a cursor, which the caller must close. It may be closed and used again. */
  public FrameCursor cursor() {
    return new FrameCursor(new Frame(identity.salt()), source());
  }

  /** As {@link #cursor}, for bytes that nobody has checked. */
  public FrameSource source() {
    return new Source();
  }

  private Archive listArchive() throws IOException {
    while (true) {
      Superblock block = header();
      Path folder = Ownership.locate(disk, file, block);
      try {
        return Archive.find(disk, folder)
            .filter(archive -> archive.identity().equals(identity))
            .orElseThrow(
                () -> new ArchiveMismatchException(file, "its archive is not in " + folder));
      } catch (NoSuchFileException e) {
        if (e.getFile() == null || Archive.lsnInName(Path.of(e.getFile())).isEmpty()) {
          throw e;
        }
        // A segment was deleted between the listing and the look at its size.
      }
    }
  }

  /** Copies from the ring, and then checks that the head has not passed. */
  private final class Source implements FrameSource {
    private @Nullable FrameSource segments;

    /** What the header said at the last read, which spares most reads a look at it. */
    private long headLsn;

    private long listedEndLsn;

    @Override
    public void read(long lsn, byte[] target, int from, int length) throws IOException {
      if (lsn >= headLsn) {
        ring.read(lsn, target, from, length);
        VarHandle.acquireFence();
        headLsn = header().headLsn();
        if (lsn >= headLsn) {
          return;
        }
      }
      if (segments != null && lsn < listedEndLsn) {
        try {
          segments.read(lsn, target, from, length);
          return;
        } catch (IOException e) {
          // The listing may be out of date. If it is not, the same happens again below.
        }
      }
      readAfterListing(lsn, target, from, length);
    }

    private void readAfterListing(long lsn, byte[] target, int from, int length)
        throws IOException {
      close();
      moveToReplacement(); // the old file's header would not tell what has been freed since
      checkNotFreed(lsn);
      long listedLsn = header().headLsn();
      segments = listArchive().reader();
      listedEndLsn = listedLsn;
      try {
        segments.read(lsn, target, from, length);
      } catch (IOException e) {
        checkNotFreed(lsn);
        throw e;
      }
    }

    private void checkNotFreed(long lsn) throws IOException {
      if (lsn < start().frameLsn()) {
        throw new LogTruncatedException(file, lsn, firstLsn());
      }
    }

    @Override
    public Path fileOf(long lsn) {
      return segments == null || lsn >= headLsn ? file : segments.fileOf(lsn);
    }

    @Override
    public void close() throws IOException {
      if (segments != null) {
        segments.close();
      }
    }
  }

  @Override
  public void close() throws IOException {
    ring.close();
  }
}
