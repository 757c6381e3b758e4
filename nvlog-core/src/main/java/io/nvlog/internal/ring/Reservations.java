package io.nvlog.internal.ring;

import io.nvlog.internal.medium.StackRoom;
import java.io.IOException;

/**
 * Gives out LSNs and the ring's room, both in one compare-and-set.
 *
 * <p>A reservation can be neither returned nor left empty. So a writer waits for room
 * <em>before</em> it reserves, which an unconditional add could not ensure. It gets the add's one
 * cache miss all the same: where others write too, it reads the end with an atomic step, which
 * brings the cache line ready to be changed.
 */
public final class Reservations {
  private final End end;
  private final Space space;
  private final Limit limit;
  private final Backpressure backpressure;
  private final Claims claims;
  private final Status status;

  /** Gives out the LSNs from the end on. */
  public Reservations(
      End end, Space space, Limit limit, Backpressure backpressure, Claims claims, Status status) {
    this.end = end;
    this.space = space;
    this.limit = limit;
    this.backpressure = backpressure;
    this.claims = claims;
    this.status = status;
  }

  /**
   * Reserves room for a frame, and returns its LSN. The lane then shows that its owner is writing,
   * until {@link #filled}.
   *
   * @param prepay how much more room to set aside, as credit
   */
  long reserve(Lane lane, int size, Priority priority, long prepay) throws IOException {
    long roomToLeave = backpressure.roomToLeave(priority);
    long lsn = tryReserve(lane, size, priority, prepay, roomToLeave);
    return lsn != Lane.NONE ? lsn : reserveSlowly(lane, size, priority, prepay);
  }

  /** Returns {@link Lane#NONE}, and holds nothing, if anything is in the way. */
  private long tryReserve(Lane lane, int size, Priority priority, long prepay, long roomToLeave) {
    // Credit grows before the end moves, so whoever moves it next leaves that room.
    if (prepay > 0) {
      space.addCredit(prepay);
    }
    if (!lane.isStanding()) {
      claims.lendSlot(lane); // before the end is read, so that claims in one slot only go up
    }
    long lsn = lane.rivalBytes != 0 ? end.fetchWord() : end.word();
    lane.rivalBytes = lsn - lane.endLsn;
    while (margin(lsn, size, priority, prepay, roomToLeave) >= 0) {
      // Shown first, so that whoever sees the new end sees this writer too.
      long fromLsn = Math.min(lsn, lane.stagedFrom());
      Claims.stake(lane, fromLsn, lsn + size);
      lane.writingFromRelease(fromLsn);
      long seen = end.tryMove(lsn, lsn + size);
      if (seen == lsn) {
        lane.endLsn = lsn + size;
        return lsn;
      }
      lsn = seen;
    }
    withdraw(lane, prepay);
    return Lane.NONE;
  }

  /** Makes one attempt for a frame that will only be staged, behind others and with no credit. */
  long tryReserveAnother(Lane lane, int size) {
    long lsn = end.word();
    long toLsn = lsn + size;
    if (margin(lsn, size, Priority.NEW, 0, 0) < 0) {
      return Lane.NONE;
    }
    Claims.endAt(lane, toLsn);
    lane.writingFromRelease(lsn);
    if (end.tryMove(lsn, toLsn) != lsn) {
      withdraw(lane, 0);
      return Lane.NONE;
    }
    lane.endLsn = toLsn;
    return lsn;
  }

  /**
   * Returns a negative number if a flag, the limit or a full ring is in the way of a frame. The JVM
   * compiles a method anew for each branch that it takes for the first time, which is slow while
   * writers keep every CPU busy. So these rare cases share one branch.
   */
  private long margin(long word, int size, Priority priority, long prepay, long roomToLeave) {
    return -End.flags(word)
        | (limit.clearToLsn() - (word + size))
        | space.roomAfter(word + size + roomToLeave, priority, prepay);
  }

  private void withdraw(Lane lane, long prepay) {
    claims.withdraw(lane);
    lane.writingFromRelease(Lane.NONE);
    if (prepay > 0) {
      space.removeCredit(prepay);
    }
  }

  /** Deals with whatever is in the way: a stop, a watcher, the limit, or a full ring. */
  private long reserveSlowly(Lane lane, int size, Priority priority, long prepay)
      throws IOException {
    StackRoom.prove();
    Backpressure.Wait wait = null;
    try {
      while (true) {
        status.checkRunning();
        end.announceWrite();
        long endLsn = end.lsn();
        long roomToLeave = wait == null ? backpressure.roomToLeave(priority) : wait.roomToLeave();
        if (space.roomAfter(endLsn + size + prepay + roomToLeave, priority, prepay) >= 0) {
          limit.clearTo(endLsn + size);
          long lsn = tryReserve(lane, size, priority, prepay, roomToLeave);
          if (lsn != Lane.NONE) {
            return lsn;
          }
        } else if (wait == null) {
          wait = backpressure.join(size + prepay, priority);
        } else {
          wait.pause();
        }
      }
    } finally {
      if (wait != null) {
        wait.leave();
      }
    }
  }

  /** Ends credit, once the frame that it was for has its reservation. */
  void spendCredit(long bytes) {
    space.removeCredit(bytes);
  }

  /** Shows that the lane's owner has stored or staged its frame. */
  void filled(Lane lane) {
    claims.settle(lane);
    lane.writingFromRelease(Lane.NONE);
    lane.filledLsn = lane.endLsn;
  }
}
