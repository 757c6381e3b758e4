package io.nvlog.internal.persist;

import static java.util.Objects.requireNonNull;

import io.nvlog.internal.medium.Scheduler;
import io.nvlog.internal.medium.StackRoom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait for a sync. They arrive on a lock-free stack. One <em>leader</em> at a time
 * takes them from there, and releases those that its sync has covered.
 *
 * <p>Waking a group takes about as long as a sync. So the leader wakes one waiter, its
 * <em>deputy</em>, which wakes the rest while the next sync runs. A deputy with many to wake shares
 * them between two more, since it may lose its CPU to any thread that it has woken.
 */
final class Waiters {
  private static final int POOL_SIZE = 4096;

  private static final int MAX_WAKES_PER_DEPUTY = 8;

  private final Scheduler scheduler;
  private final Crowd crowd;
  private final AtomicReference<@Nullable Waiter> top = new AtomicReference<>();

  /** By thread id, so that a wait allocates only if two threads meet in one slot. */
  private final @Nullable Waiter[] pool = new Waiter[POOL_SIZE];

  /** Those that a leader has taken and not released, newest first. Only the leader changes it. */
  private volatile @Nullable Waiter taken;

  /** One thread's wait. */
  static final class Waiter {
    private final AtomicBoolean inUse = new AtomicBoolean();
    private volatile boolean released;
    private volatile boolean sleeps;

    /** Whether it has proved that its stack is large enough for a deputy. */
    private boolean canDeputize;

    private @Nullable Thread thread;
    private long lsn;

    /** How many are on the stack, up to and including this one. */
    private int depth;

    /** The next in its list. For a deputy that has been released, the first that it has to wake. */
    private @Nullable Waiter next;

    /** Tells whether it found the stack empty, and so has to see that there is a leader. */
    boolean isFirst() {
      return depth == 1;
    }
  }

  Waiters(Scheduler scheduler) {
    this.scheduler = scheduler;
    this.crowd = new Crowd(scheduler);
  }

  /** Adds the calling thread, which waits for all below an LSN. */
  Waiter push(long lsn) {
    Waiter waiter = takeFromPool();
    waiter.thread = Thread.currentThread();
    waiter.lsn = lsn;
    waiter.released = false;
    waiter.sleeps = false;
    while (true) {
      Waiter below = top.get();
      if (below == null) {
        StackRoom.prove(); // only the first may have to lead
      }
      waiter.canDeputize = below == null;
      waiter.next = below;
      waiter.depth = below == null ? 1 : Math.max(1, below.depth) + 1;
      if (top.compareAndSet(below, waiter)) {
        return waiter;
      }
    }
  }

  private Waiter takeFromPool() {
    int slot = (int) Thread.currentThread().threadId() & (POOL_SIZE - 1);
    Waiter waiter = pool[slot];
    while (waiter == null || !waiter.inUse.compareAndSet(false, true)) {
      waiter = new Waiter();
      pool[slot] = waiter;
    }
    return waiter;
  }

  /** Waits until a leader or a deputy has released the waiter, and then does a deputy's work. */
  void awaitRelease(Waiter waiter) {
    if (waiter.released || Thread.currentThread().isVirtual()) {
      sleep(waiter);
    } else {
      waitInCrowd(waiter);
    }
    deputize(waiter.next);
    waiter.thread = null;
    waiter.next = null;
    waiter.inUse.lazySet(false);
  }

  private void waitInCrowd(Waiter waiter) {
    int yieldsLeft = crowd.join();
    try {
      while (yieldsLeft > 0 && !waiter.released) {
        yieldsLeft = crowd.giveWay() ? yieldsLeft - 1 : 0;
      }
      if (!waiter.released && !waiter.canDeputize) {
        StackRoom.prove(); // if this throws, nobody depends on the waiter yet
        waiter.canDeputize = true;
      }
      sleep(waiter);
    } finally {
      crowd.leave();
    }
  }

  private void sleep(Waiter waiter) {
    waiter.sleeps = true;
    while (!waiter.released) {
      scheduler.parkUninterruptibly(Long.MAX_VALUE);
    }
  }

  /** Tells whether nobody waits. */
  boolean isEmpty() {
    return top.get() == null && taken == null;
  }

  /** Returns how many have come since a leader last took them. */
  int arrivals() {
    Waiter newest = top.get();
    return newest == null ? 0 : newest.depth;
  }

  /** For the leader: returns the lowest LSN above this one that anyone waits for, or that one. */
  long lowestWantedAbove(long stableLsn) {
    long lowestLsn = Long.MAX_VALUE;
    for (Waiter waiter = takeAll(); waiter != null; waiter = waiter.next) {
      if (waiter.lsn > stableLsn) {
        lowestLsn = Math.min(lowestLsn, waiter.lsn);
      }
    }
    return lowestLsn == Long.MAX_VALUE ? stableLsn : lowestLsn;
  }

  private @Nullable Waiter takeAll() {
    Waiter newest = top.getAndSet(null);
    if (newest != null) {
      Waiter oldest = newest;
      while (oldest.next != null) {
        oldest = oldest.next;
      }
      oldest.next = taken;
      taken = newest;
    }
    return taken;
  }

  /** For the leader: releases those who wait for no more than an LSN, and returns how many. */
  int releaseUpTo(long lsn) {
    // Apart, so that no platform thread depends on a virtual one getting a carrier.
    Waiter platform = null;
    Waiter virtual = null;
    Waiter kept = null;
    int count = 0;
    for (Waiter waiter = takeAll(), next; waiter != null; waiter = next) {
      next = waiter.next;
      if (waiter.lsn > lsn) {
        waiter.next = kept;
        kept = waiter;
        continue;
      }
      count++;
      if (requireNonNull(waiter.thread).isVirtual()) {
        waiter.next = virtual;
        virtual = waiter;
      } else if (waiter.sleeps || Thread.currentThread().equals(waiter.thread)) {
        waiter.next = platform;
        platform = waiter;
      } else {
        waiter.next = null;
        wake(waiter);
      }
    }
    taken = kept;
    crowd.endRound();
    wakeThroughDeputy(platform);
    wakeThroughDeputy(virtual);
    return count;
  }

  private void deputize(@Nullable Waiter list) {
    int count = 0;
    Waiter middle = list;
    for (Waiter waiter = list; waiter != null; waiter = waiter.next) {
      if (++count % 2 == 0) {
        middle = requireNonNull(middle).next;
      }
    }
    if (count <= MAX_WAKES_PER_DEPUTY) {
      wakeEach(list);
      return;
    }
    Waiter secondHalf = requireNonNull(middle).next;
    middle.next = null;
    wakeThroughDeputy(list);
    wakeThroughDeputy(secondHalf);
  }

  private void wakeThroughDeputy(@Nullable Waiter list) {
    Waiter before = null;
    Waiter deputy = list;
    while (deputy != null && !deputy.canDeputize) {
      before = deputy;
      deputy = deputy.next;
    }
    if (deputy == null) {
      wakeEach(list);
      return;
    }
    if (before != null) {
      before.next = deputy.next;
      deputy.next = list;
    }
    wake(deputy);
  }

  private void wakeEach(@Nullable Waiter list) {
    for (Waiter waiter = list, next; waiter != null; waiter = next) {
      next = waiter.next;
      waiter.next = null;
      wake(waiter);
    }
  }

  /** Once it is released, the waiter may be in use again, which at worst wakes a thread in vain. */
  private void wake(Waiter waiter) {
    Thread thread = requireNonNull(waiter.thread);
    waiter.released = true;
    if (waiter.sleeps) {
      scheduler.unpark(thread);
    }
  }
}
