package io.nvlog.internal.log;

import io.nvlog.internal.format.MarksLayout;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.TimeMarks;
import io.nvlog.internal.ring.Superblocks;
import java.io.IOException;
import java.time.Instant;

/**
 * Keeps a running log's {@link TimeMarks}. No writer reads a clock: the background flush makes a
 * mark, and stores it with the stable LSN, which it has to record anyway. Thread-safe.
 */
final class Timekeeper {
  private final RunningLog log;
  private final Superblocks superblocks;

  /** It can reach beyond the stable LSN, which the superblock's marks never do. */
  private volatile TimeMarks marks;

  private volatile long storedLsn;

  Timekeeper(RunningLog log) {
    this.log = log;
    this.superblocks = log.opened.superblocks();
    this.marks = superblocks.current().marks();
    this.storedLsn = marks.endLsn();
    mark(); // for what a crash left unmarked, which must not get the time of the next write
  }

  TimeMarks marks() {
    return marks;
  }

  /** Marks the end of the log in memory, and returns it. */
  synchronized long mark() {
    // A transaction that commits after the second read either shows a pin, or begins after the
    // first.
    long earlierEndLsn = log.end.lsn();
    long frameLsn = Math.min(earlierEndLsn, log.lanes.lowestPinned());
    long endLsn = log.end.lsn();
    Superblock block = superblocks.current();
    marks =
        marks
            .plus(new TimeMarks.Mark(endLsn, log.host.scheduler().wallMillis(), frameLsn))
            .from(block.start().position())
            .within(MarksLayout.room(block));
    return endLsn;
  }

  /** Makes all that the log has stable, and records that with its time. */
  void markNow() throws IOException {
    long endLsn = mark();
    log.persistence.awaitStable(endLsn);
    store(endLsn);
  }

  /**
   * Records that the log is stable up to an LSN, with the marks below it, unless that is recorded.
   *
   * @return whether every commit below the LSN has its time
   */
  boolean store(long stableLsn) throws IOException {
    long markedLsn = Math.min(stableLsn, marks.endLsn());
    if (stableLsn > superblocks.current().stableLsn() || markedLsn > storedLsn) {
      log.changeHeader(block -> addTo(block.withStable(stableLsn)));
      storedLsn = markedLsn;
    }
    return markedLsn == stableLsn;
  }

  /** Returns a superblock with the marks up to its stable LSN. */
  Superblock addTo(Superblock block) {
    return block.withMarks(marks.upTo(block.stableLsn()));
  }

  /** See {@link io.nvlog.NvLog#commitTime}. */
  Instant commitTime(long lsn) {
    return marks.timeOf(lsn, log.host.scheduler().wallMillis());
  }

  /** See {@link io.nvlog.NvLog#positionAt}. */
  long positionAt(Instant time) {
    long endLsn = log.end.lsn();
    if (time.isAfter(commitTime(endLsn).plusMillis(1))) {
      return endLsn;
    }
    return Math.max(marks.positionAt(time), log.opened.bytes().start().position());
  }
}
