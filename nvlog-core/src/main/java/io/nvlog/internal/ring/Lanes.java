package io.nvlog.internal.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The lanes of a log, handed out without a lock. A thread gets the same one back each time, so its
 * buffer stays in its cache.
 *
 * <p>A platform thread has a <em>resident</em> lane, which it takes with plain accesses: an atomic
 * step would wait for the last append's fence, where building the next frame can overlap it. Other
 * takers compete for <em>shared</em> lanes. Both kinds are <em>standing</em>: they stay with the
 * log. When many transactions are open, <em>overflow</em> lanes are made and dropped.
 */
public final class Lanes {
  private static final int SLOTS_PER_KIND = 64;

  /** The most standing lanes that a log has. */
  static final int STANDING = 2 * SLOTS_PER_KIND;

  private static final int PROBES = 16;

  /** Odd, so that probes visit every slot, and long, so that they miss the next threads' homes. */
  private static final int STRIDE = 37;

  private static final VarHandle HOME = MethodHandles.arrayElementVarHandle(Lane[].class);

  /** A bare array, which spares every append two dependent loads. */
  private final @Nullable Lane[] home = new Lane[STANDING];

  /** The home lanes again, so that a scan costs only as much as there are. */
  private final AtomicReference<Lane[]> standing = new AtomicReference<>(new Lane[0]);

  private final Map<Long, Lane> overflow = new ConcurrentSkipListMap<>();
  private final AtomicLong overflowIds = new AtomicLong();
  private final AtomicReference<Counts> retiredCounts = new AtomicReference<>(Counts.NONE);

  private final Claims claims;

  /** Gives each standing lane a slot for its claims. */
  public Lanes(Claims claims) {
    this.claims = claims;
  }

  /** Returns a lane that the caller owns until it releases it. */
  public Lane acquire() {
    Thread thread = Thread.currentThread();
    Lane lane = home[residentSlot(thread)]; // its resident has seen it before, or made it
    return lane != null && lane.tryOwnAsResident(thread) ? lane : acquireElsewhere(thread);
  }

  private static int residentSlot(Thread thread) {
    return (int) thread.threadId() & (SLOTS_PER_KIND - 1);
  }

  private Lane acquireElsewhere(Thread thread) {
    int start = residentSlot(thread);
    if (!thread.isVirtual()) {
      Lane lane = (Lane) HOME.getVolatile(home, start);
      if (lane == null) {
        Lane fresh = new Lane(0, claims.slot(start), thread);
        if (tryInstall(start, fresh)) {
          return fresh;
        }
      } else if (lane.tryMoveIn(thread) && lane.tryOwnAsResident(thread)) {
        return lane;
      }
    }
    return acquireShared(start);
  }

  private Lane acquireShared(int start) {
    for (int probe = 0; probe < PROBES; probe++) {
      int slot = SLOTS_PER_KIND + ((start + probe * STRIDE) & (SLOTS_PER_KIND - 1));
      Lane lane = (Lane) HOME.getVolatile(home, slot);
      if (lane == null) {
        Lane fresh = new Lane(0, claims.slot(slot), null);
        if (tryInstall(slot, fresh)) {
          return fresh;
        }
      } else if (lane.tryOwn()) {
        return lane;
      }
    }
    Lane lane = new Lane(overflowIds.incrementAndGet(), null, null);
    overflow.put(lane.overflowId, lane);
    return lane;
  }

  private boolean tryInstall(int slot, Lane lane) {
    if (!HOME.compareAndSet(home, slot, null, lane)) {
      return false;
    }
    standing.updateAndGet(
        lanes -> {
          Lane[] more = Arrays.copyOf(lanes, lanes.length + 1);
          more[lanes.length] = lane;
          return more;
        });
    return true;
  }

  /** Gives back a lane that has nothing staged and nothing pinned. */
  public void release(Lane lane) {
    if (lane.owesFrame()) {
      return; // its writer failed, and its claim is the evidence of that
    }
    if (lane.isStanding()) {
      lane.disown();
    } else {
      overflow.remove(lane.overflowId);
      retiredCounts.updateAndGet(retired -> retired.plus(lane.counts()));
    }
  }

  /** Returns what all lanes have appended; an overflow lane counts once it is released. */
  public Counts counts() {
    Counts total = retiredCounts.get();
    for (Lane lane : standing.get()) {
      total = total.plus(lane.counts());
    }
    return total;
  }

  /** Returns the first LSN of the oldest open transaction, or {@link Lane#NONE}. */
  public long lowestPinned() {
    return lowest(Lane::pinned);
  }

  /** Returns an LSN below which no writer is at work, or {@link Lane#NONE}. */
  public long lowestWriting() {
    return lowest(Lane::writingFrom);
  }

  /** Returns the LSN of the oldest staged frame, or {@link Lane#NONE}. */
  public long lowestStaged() {
    return lowest(Lane::stagedFrom);
  }

  /** Returns the standing lanes, in an array that nobody may change. */
  public Lane[] standing() {
    return standing.get();
  }

  private long lowest(ToLongFunction<Lane> lsnOf) {
    long lowest = Lane.NONE;
    for (Lane lane : standing.get()) {
      lowest = Math.min(lowest, lsnOf.applyAsLong(lane));
    }
    if (!overflow.isEmpty()) {
      for (Lane lane : overflow.values()) {
        lowest = Math.min(lowest, lsnOf.applyAsLong(lane));
      }
    }
    return lowest;
  }
}
