package io.nvlog.cli.salvage;

import io.nvlog.cli.inspect.Subject;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.TimeMarks;
import java.util.Optional;

/** Works out how far back a new log has to reach, so that no subscription misses a record. */
public final class Backlog {
  private Backlog() {}

  /** Returns the checkpoint's place, or an earlier one if a valid subscription is behind that. */
  public static LogStart start(Subject subject) {
    Superblock block = subject.block();
    Superblock.Checkpoint checkpoint = block.checkpoint();
    long slowest =
        block.subscriptions().values().stream()
            .filter(position -> position >= block.start().position())
            .reduce(checkpoint.lsn(), Math::min);
    if (slowest == checkpoint.lsn()) {
      return new LogStart(checkpoint.lsn(), checkpoint.retainedLsn());
    }
    long frameLsn =
        Math.clamp(
            oldestFrame(block.marks(), slowest), subject.startLsn(), checkpoint.retainedLsn());
    boolean trimmedByHand = subject.startLsn() > Math.max(slowest, block.start().frameLsn());
    return new LogStart(trimmedByHand ? Math.min(frameLsn, checkpoint.lsn()) : slowest, frameLsn);
  }

  /** A kept archive may reach much further back than a position needs. The time marks tell. */
  private static long oldestFrame(TimeMarks marks, long position) {
    long frameLsn = 0;
    Optional<TimeMarks.Mark> mark = marks.atOrAfter(0);
    while (mark.isPresent() && mark.get().lsn() <= position) {
      frameLsn = Math.max(frameLsn, mark.get().frameLsn());
      mark = marks.atOrAfter(mark.get().lsn() + 1);
    }
    return frameLsn;
  }
}
