package io.nvlog.internal.log;

import io.nvlog.SubscriptionInfo;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Worker;
import io.nvlog.internal.ring.Superblocks;
import io.nvlog.internal.store.Archive;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides which commits a log may let go of: those that neither the checkpoint, a subscription, a
 * {@link Hold} nor a kept archive wants. {@link Truncation} carries that out. Thread-safe.
 */
final class Retention {
  private final RunningLog log;
  private final Superblocks superblocks;
  private final RetentionLimits limits;

  /** Null unless the archive is kept. */
  private final @Nullable Archive kept;

  private final List<Hold> holds = new CopyOnWriteArrayList<>();
  private volatile Runnable onChange = () -> {};

  /** Whether more than a checkpoint can move the start. Writers read it, and must not allocate. */
  private volatile boolean undecided;

  /** Who keeps the log from letting go of more, and from which position on. */
  private record Holder(String who, long position) {}

  Retention(RunningLog log) {
    this.log = log;
    this.superblocks = log.opened.superblocks();
    this.limits = log.options.retention();
    this.kept = superblocks.current().archive().keep() ? log.opened.archive() : null;
    startMoved();
  }

  /** Sets what to run, without blocking, when the log may be able to let go of more. */
  void onChange(Runnable action) {
    onChange = action;
  }

  /** Notes that a reader has moved on, or that the log or its archive has grown. */
  void reconsider() {
    if (undecided) {
      onChange.run();
    }
  }

  /** Notes that the superblock has a new start or a new checkpoint. */
  void startMoved() {
    Superblock block = superblocks.current();
    var freed = new LogStart(block.checkpoint().lsn(), block.checkpoint().retainedLsn());
    undecided = kept == null ? !block.start().equals(freed) : limits.trimsArchive();
  }

  /** Holds all that the log has. The start must not move meanwhile. */
  Hold hold(String holder) {
    LogStart start = superblocks.current().start();
    Hold hold = new Hold(this, holder, Math.min(start.position(), start.frameLsn()));
    holds.add(hold);
    return hold;
  }

  void release(Hold hold) {
    holds.remove(hold);
    reconsider();
  }

  /** Returns the oldest position that anyone wants, given a checkpoint. */
  long wantedPosition(long checkpointLsn) {
    long position = kept == null ? checkpointLsn : Math.min(checkpointLsn, trimLsn(kept));
    Holder holder = oldestHolder();
    return holder == null ? position : Math.min(position, holder.position());
  }

  /** Says how to make room in a full ring that has no archive. */
  String remedy() {
    Holder holder = oldestHolder();
    Superblock block = superblocks.current();
    return holder == null || holder.position() >= block.checkpoint().lsn()
        ? "take a checkpoint, and end any old open transaction"
        : "%s holds the ring from LSN %d; let it catch up, or end it"
            .formatted(holder.who(), holder.position());
  }

  private @Nullable Holder oldestHolder() {
    Holder oldest = null;
    for (SubscriptionInfo one : SubscriptionInfoImpl.listOf(superblocks.current(), log.end.lsn())) {
      boolean counts = !one.invalidated() && one.lagBytes() <= limits.subscriptionLag();
      if (counts && (oldest == null || one.position() < oldest.position())) {
        oldest = new Holder("the subscription \"" + one.name() + "\"", one.position());
      }
    }
    for (Hold hold : holds) {
      if (oldest == null || hold.lsn() < oldest.position()) {
        oldest = new Holder(hold.holder(), hold.lsn());
      }
    }
    return oldest;
  }

  /** Returns where the oldest segment starts that is within the archive's limits. */
  private long trimLsn(Archive archive) {
    if (!limits.trimsArchive()) {
      return Superblock.FIRST_LSN;
    }
    long oldLsn = log.timekeeper.marks().positionAt(oldestWantedMillis());
    long trimLsn = superblocks.current().headLsn();
    long size = 0;
    for (Map.Entry<Long, Long> segment : archive.segments().descendingMap().entrySet()) {
      size += SegmentHeader.LENGTH + segment.getValue() - segment.getKey();
      if (size > limits.archiveBytes() || segment.getValue() <= oldLsn) {
        break;
      }
      trimLsn = segment.getKey();
    }
    return trimLsn;
  }

  private long oldestWantedMillis() {
    return Math.max(0, log.host.scheduler().wallMillis()) - limits.archiveMillis();
  }

  /** Returns when to look at the archive's age again, as a {@link Worker.Job} does. */
  long nanosUntilNextLook() {
    return kept != null && limits.archiveMillis() != Long.MAX_VALUE && !kept.segments().isEmpty()
        ? TimeUnit.MILLISECONDS.toNanos(Math.clamp(limits.archiveMillis() / 8, 100, 60_000))
        : Worker.UNTIL_WOKEN;
  }
}
