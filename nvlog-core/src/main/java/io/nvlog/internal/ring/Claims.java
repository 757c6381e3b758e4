package io.nvlog.internal.ring;

import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.medium.Device;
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
  private final long pageOffset;
  private final Scheduler scheduler;
  private final AtomicIntegerArray spareIsTaken = new AtomicIntegerArray(SPARE_SLOTS);

  /** Keeps the page of a ring of this capacity, or does nothing if there is no device. */
  public Claims(@Nullable Device device, long capacity, Scheduler scheduler) {
    this.device = device;
    this.pageOffset = ClaimPage.offsetInFile(capacity);
    this.scheduler = scheduler;
  }

  /** Notes the range that a lane's owner is about to reserve, from its oldest staged frame on. */
  void stake(Lane lane, long fromLsn, long toLsn) {
    if (device != null) {
      // In this order, no range between the old claim and the new one is ever claimed.
      long offset = offsetOf(lane);
      device.note(offset, fromLsn);
      device.note(offset + ClaimPage.END, toLsn);
    }
  }

  /** As {@link #stake}, for a lane whose claim stands because it has frames staged. */
  void extend(Lane lane, long toLsn) {
    if (device != null) {
      device.note(offsetOf(lane) + ClaimPage.END, toLsn);
    }
  }

  /** Ends a claim whose frames are in the ring. While any are staged, it stands. */
  void settle(Lane lane) {
    if (device != null && lane.stagedFrom() == Lane.NONE) {
      device.note(offsetOf(lane), lane.endLsn);
      returnSlot(lane);
    }
  }

  /** Takes back the part of a claim that its lane did not get. */
  void withdraw(Lane lane) {
    if (device == null) {
      return;
    }
    if (lane.writingFrom != Lane.NONE) {
      // The slot still has to reach every frame that was stored under it, by any lane.
      long offset = offsetOf(lane);
      boolean staged = lane.stagedFrom() != Lane.NONE;
      device.note(offset + ClaimPage.END, staged ? lane.endLsn : lane.writingFrom);
    }
    returnSlot(lane);
  }

  private long offsetOf(Lane lane) {
    return pageOffset + ClaimPage.offsetOfSlot(lane.claimSlot);
  }

  /** Lends a slot to a lane that is not standing, until its claim is settled or withdrawn. */
  void lendSlot(Lane lane) {
    for (int attempt = 0; device != null && lane.claimSlot == Lane.NO_SLOT; attempt++) {
      for (int spare = 0; spare < SPARE_SLOTS; spare++) {
        if (spareIsTaken.get(spare) == 0 && spareIsTaken.compareAndSet(spare, 0, 1)) {
          lane.claimSlot = Lanes.STANDING + spare;
          return;
        }
      }
      scheduler.backOff(attempt);
    }
  }

  private void returnSlot(Lane lane) {
    if (!lane.isStanding()) {
      int spare = lane.claimSlot - Lanes.STANDING;
      lane.claimSlot = Lane.NO_SLOT;
      spareIsTaken.set(spare, 0);
    }
  }
}
