package io.nvlog.derby;

import java.util.Map;
import java.util.UUID;

/**
 * How far the log files are complete and synced, and where the rest is.
 *
 * @param open whether acknowledged commits may follow in the ring. If not, the files are an
 *     ordinary Derby log, which may have grown since, and the positions here mean nothing
 * @param bootId pairs the mark with the ring's {@link RingLabel}
 * @param ringName the ring, as {@link DatabaseFolder#storedName} gives it
 * @param map places the records from {@code lsn} on
 * @param lsn the first record that the files lack
 * @param endInstant where the files end
 * @param ringReachesLsn how far the ring was known to be durable; one that ends earlier is a stale
 *     copy
 * @param halfAllocations the {@link HalfAllocations} where the files end
 */
record Mark(
    boolean open,
    UUID bootId,
    String ringName,
    FileMap map,
    long lsn,
    long endInstant,
    long ringReachesLsn,
    Map<Long, Long> halfAllocations) {

  /** Tells whether a page may be written whose last change is at {@code instant}. */
  boolean coversPageAt(long instant) {
    return instant < endInstant && !halfAllocations.containsValue(instant);
  }

  Mark withOpen(boolean nowOpen) {
    return new Mark(
        nowOpen, bootId, ringName, map, lsn, endInstant, ringReachesLsn, halfAllocations);
  }

  /** Returns this mark, paired with no ring. */
  Mark disowningRing() {
    return new Mark(
        open, UUID.randomUUID(), ringName, map, lsn, endInstant, ringReachesLsn, halfAllocations);
  }

  Mark withMap(FileMap next) {
    return new Mark(open, bootId, ringName, next, lsn, endInstant, ringReachesLsn, halfAllocations);
  }

  Mark advancedTo(
      long nextLsn, long nextEndInstant, long nextRingReachesLsn, Map<Long, Long> halves) {
    return new Mark(
        open, bootId, ringName, map, nextLsn, nextEndInstant, nextRingReachesLsn, halves);
  }
}
