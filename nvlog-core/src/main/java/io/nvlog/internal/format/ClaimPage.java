package io.nvlog.internal.format;

import io.nvlog.LsnRange;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Notes;
import java.util.ArrayList;
import java.util.List;

/**
 * The page after the ring, in which writers leave evidence of what they were storing when their
 * process died. A <em>claim</em> is a range of LSNs that one writer has reserved, or is about to,
 * and has not filled.
 *
 * <pre>
 *   256 slots of 16 bytes; slot n is on line n mod 64, so that neighbours share no cache line
 *   0  u64  the claim's first LSN; not below its end once the writer is done
 *   8  u64  the claim's end
 * </pre>
 *
 * The page is never synced. A killed process leaves it up to date. If pages of the file were lost,
 * it may be older than some frames, and those then lie beyond {@link #reachedLsn}.
 *
 * @param claims the ranges that were being stored
 * @param reachedLsn the end of the newest frame that had been reserved
 */
public record ClaimPage(List<LsnRange> claims, long reachedLsn) {
  /** The bytes of the page. */
  public static final int LENGTH = 4096;

  /** How many writers can hold a claim at one time. */
  public static final int SLOTS = 256;

  /** Where a slot has the claim's first LSN. */
  public static final int FROM = 0;

  /** Where a slot has the claim's end. */
  public static final int END = Long.BYTES;

  private static final int SLOT_LENGTH = 2 * Long.BYTES;
  private static final int LINES = LENGTH / Frame.LINE;

  /** Returns where the page is in the file of a ring of this size. */
  public static long offsetInFile(long capacity) {
    return SuperblockLayout.HEADER_LENGTH + capacity;
  }

  /** Returns a slot of the page of a ring of this size. */
  public static Notes slot(Device device, long capacity, int slot) {
    return device.notes(offsetInFile(capacity) + offsetOfSlot(slot), SLOT_LENGTH);
  }

  /** Returns where a slot is in the page. */
  public static int offsetOfSlot(int slot) {
    return (slot & (LINES - 1)) * Frame.LINE + slot / LINES * SLOT_LENGTH;
  }

  /** Leaves an empty claim where a run starts, so that a page which lacks it is known to be old. */
  public static void noteStart(Device device, long capacity, long lsn) {
    Notes slot = slot(device, capacity, SLOTS - 1);
    slot.put(FROM, lsn);
    slot.put(END, lsn);
  }

  /** Reads a page. No frame passes the limit, so a slot that does is damaged, and is ignored. */
  public static ClaimPage decode(byte[] page, long limitLsn) {
    List<LsnRange> claims = new ArrayList<>();
    long reachedLsn = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
      long fromLsn = Bytes.getLong(page, offsetOfSlot(slot));
      long toLsn = Bytes.getLong(page, offsetOfSlot(slot) + END);
      if (fromLsn >= Superblock.FIRST_LSN && toLsn <= limitLsn) {
        reachedLsn = Math.max(reachedLsn, toLsn);
        if (fromLsn < toLsn) {
          claims.add(new LsnRange(fromLsn, toLsn));
        }
      }
    }
    return new ClaimPage(claims, reachedLsn);
  }

  /** Tells whether a writer was storing at an LSN. */
  public boolean covers(long lsn) {
    for (LsnRange claim : claims) {
      if (claim.fromLsn() <= lsn && lsn < claim.toLsn()) {
        return true;
      }
    }
    return false;
  }
}
