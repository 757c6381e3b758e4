package io.nvlog.derby.internal.drain;

import io.nvlog.derby.internal.workarounds.HalfAllocations;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How far the log files are complete and synced, and where the rest is.
 *
 * @param open whether acknowledged commits may follow in the ring. If not, the files are an
 *     ordinary Derby log, which may have grown since, and only {@code lsn} still means something
 * @param keptUp whether every commit now waits for the files, so that the ring holds none that was
 *     acknowledged and that the files lack
 * @param attachmentId pairs the mark with the ring's label
 * @param ringName the ring, as the database stores its name
 * @param map places the records from {@code lsn} on
 * @param lsn the first record that the files lack
 * @param endInstant where the files end
 * @param ringReachesLsn how far the ring was known to be durable; one that ends earlier is a stale
 *     copy
 * @param halfAllocations the {@link HalfAllocations} where the files end
 */
public record Mark(
    boolean open,
    boolean keptUp,
    UUID attachmentId,
    String ringName,
    FileMap map,
    long lsn,
    long endInstant,
    long ringReachesLsn,
    Map<Long, Long> halfAllocations) {

  /** Tells whether a page may be written whose last change is at {@code instant}. */
  public boolean coversPageAt(long instant) {
    return instant < endInstant && !halfAllocations.containsValue(instant);
  }

  /**
   * Returns a map that goes on in the same file, as after a thaw. That takes no new file and no
   * sync. It is null if the files have grown since this mark, or the next record was to start one.
   *
   * @param filesEnd the instant at which the files end now
   * @param nextLsn where the ring ends now; it may be another ring
   */
  public @Nullable FileMap mapToResume(long filesEnd, long nextLsn, int logSwitchInterval) {
    boolean unchanged =
        filesEnd == endInstant
            && map.instantOf(lsn) == endInstant
            && map.span() == FileMap.spanFor(logSwitchInterval);
    return unchanged
        ? new FileMap(map.startLsn() + nextLsn - lsn, map.firstFile(), map.span())
        : null;
  }

  public Mark withOpen(boolean nowOpen) {
    return new Mark(
        nowOpen,
        keptUp,
        attachmentId,
        ringName,
        map,
        lsn,
        endInstant,
        ringReachesLsn,
        halfAllocations);
  }

  Mark keepingUp() {
    return new Mark(
        open, true, attachmentId, ringName, map, lsn, endInstant, ringReachesLsn, halfAllocations);
  }

  /** Returns the closed mark of files that recovery has completed up to {@code endLsn}. */
  public Mark recoveredTo(long endLsn) {
    return new Mark(
        false,
        keptUp,
        attachmentId,
        ringName,
        map,
        endLsn,
        endInstant,
        ringReachesLsn,
        halfAllocations);
  }

  /** Returns this mark, paired with no ring. */
  public Mark disowningRing() {
    return new Mark(
        open,
        keptUp,
        UUID.randomUUID(),
        ringName,
        map,
        lsn,
        endInstant,
        ringReachesLsn,
        halfAllocations);
  }

  Mark withMap(FileMap next) {
    return new Mark(
        open,
        keptUp,
        attachmentId,
        ringName,
        next,
        lsn,
        endInstant,
        ringReachesLsn,
        halfAllocations);
  }

  public Mark advancedTo(
      long nextLsn, long nextEndInstant, long nextRingReachesLsn, Map<Long, Long> halves) {
    return new Mark(
        open,
        keptUp,
        attachmentId,
        ringName,
        map,
        nextLsn,
        nextEndInstant,
        nextRingReachesLsn,
        halves);
  }
}
