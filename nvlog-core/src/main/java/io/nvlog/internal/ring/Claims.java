package io.nvlog.internal.ring;

import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Notes;
import io.nvlog.internal.medium.Scheduler;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link ClaimPage}, by which recovery tells the hole of a killed writer from a page that
 * was lost. Only the media whose commits may be in the page cache alone need it.
 *
 * <p>A standing lane has a slot of its own. Any other borrows a spare one for each append.
 */
public final class Claims {
  private static final int SPARE_SLOTS = ClaimPage.SLOTS - Lanes.STANDING;

  private final @Nullable Device device;
  private final long capacity;
  private final Scheduler scheduler;
  private final AtomicIntegerArray spareIsTaken = new AtomicIntegerArray(SPARE_SLOTS);

  /** Keeps the page of a ring of this capacity, or does nothing if there is no device. */
  public Claims(@Nullable Device device, long capacity, Scheduler scheduler) {
    this.device = device;
    this.capacity = capacity;
    this.scheduler = scheduler;
  }

  /** Returns a slot, or null if no claims are kept. */
  @Nullable Notes slot(int number) {
    return device == null ? null : ClaimPage.slot(device, capacity, number);
  }

  /** Notes the range that a lane's owner is about to reserve, from its oldest staged frame on. */
  static void stake(Lane lane, long fromLsn, long toLsn) {
    Notes claim = lane.claim;
    if (claim != null) {
      // In this order, no range between the old claim and the new one is ever claimed.
      if (fromLsn != lane.claimFromLsn) { // a lone writer goes on where it stopped
        claim.put(ClaimPage.FROM, fromLsn);
        lane.claimFromLsn = fromLsn;
      }
      claim.put(ClaimPage.END, toLsn);
    }
  }

  /** Moves the end of a claim that stands. */
  static void endAt(Lane lane, long toLsn) {
    Notes claim = lane.claim;
    if (claim != null) {
      claim.put(ClaimPage.END, toLsn);
    }
  }

  /** Ends a claim whose frames are in the ring. While any are staged, it stands. */
  void settle(Lane lane) {
    Notes claim = lane.claim;
    if (claim != null && lane.stagedFrom() == Lane.NONE) {
      claim.put(ClaimPage.FROM, lane.endLsn);
      lane.claimFromLsn = lane.endLsn;
      returnSlot(lane);
    }
  }

  /** Takes back the part of a claim that its lane did not get. */
  void withdraw(Lane lane) {
    if (lane.claim != null) {
      if (lane.writingFrom != Lane.NONE) {
        // The slot still has to reach every frame that was stored under it, by any lane.
        endAt(lane, lane.stagedFrom() != Lane.NONE ? lane.endLsn : lane.writingFrom);
      }
      returnSlot(lane);
    }
  }

  /** Lends a slot to a lane that is not standing, until its claim is settled or withdrawn. */
  void lendSlot(Lane lane) {
    for (int attempt = 0; device != null && lane.claim == null; attempt++) {
      for (int spare = 0; spare < SPARE_SLOTS; spare++) {
        if (spareIsTaken.get(spare) == 0) {
          Notes claim = slot(Lanes.STANDING + spare); // first, as this can run out of memory
          if (spareIsTaken.compareAndSet(spare, 0, 1)) {
            lane.spareSlot = spare;
            lane.claim = claim;
            return;
          }
        }
      }
      scheduler.backOff(attempt);
    }
  }

  private void returnSlot(Lane lane) {
    if (!lane.isStanding()) {
      lane.claim = null;
      lane.claimFromLsn = 0;
      spareIsTaken.set(lane.spareSlot, 0);
    }
  }
}
