package io.nvlog.bench.micro;

import com.sun.management.ThreadMXBean;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.Payloads;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLongArray;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The threads that write to one log. During a turn each commits again as soon as its last commit
 * has returned, and between turns they sleep.
 *
 * <p>A turn has a lead-in that is not counted, and the count is read while the writers run. So
 * neither waking them nor waiting for the last of them is part of a rate.
 */
final class Crew {
  /** A {@link Phaser} takes 65,535 parties, and the thread that leads is one. */
  static final int MOST_THREADS = 65_534;

  private static final int LEAD_INS_IN_A_TURN = 4;
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** The longs from one writer's count to the next, so that no two share a cache line. */
  private static final int STRIDE = 16;

  private final ThreadMXBean heap = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<Member> members = new ArrayList<>();
  private final Histogram nanos = new Histogram(PATIENCE.toNanos(), 3);
  private final AtomicLongArray counts;
  private final Phaser gate;
  private final long[] platformThreadIds;
  private final int timeEvery;

  /** The members with a lower index than this are writing. */
  private volatile int writing;

  private volatile boolean timing;
  private volatile @Nullable Throwable failure;

  /** Starts the threads, which time one commit in every {@code timeEvery}. */
  Crew(Target target, Load load, int timeEvery) throws IOException {
    this.timeEvery = timeEvery;
    counts = new AtomicLongArray((load.threads() + 2) * STRIDE);
    gate = new Phaser(load.threads() + 1);
    platformThreadIds = new long[load.virtual() ? 0 : load.threads()];
    for (int i = 0; i < load.threads(); i++) {
      var member = new Member(i, target.writer(i, load.threads(), Payloads.of(load.size())));
      members.add(member);
      if (load.virtual()) {
        Thread.ofVirtual().start(member);
      } else {
        platformThreadIds[i] = Thread.ofPlatform().daemon().start(member).threadId();
      }
    }
  }

  /** Lets the first few threads write. */
  Turn turn(int threads, Duration length) throws IOException, InterruptedException {
    writing = threads;
    meet();
    Thread.sleep(length.dividedBy(LEAD_INS_IN_A_TURN));
    timing = true;
    Turn before = totals();
    Thread.sleep(length);
    awaitCommitsAbove(before);
    Turn after = totals();
    timing = false;
    writing = 0;
    meet();
    return new Turn(
        after.nanos() - before.nanos(),
        after.commits() - before.commits(),
        after.writerHeap() - before.writerHeap(),
        Math.max(0, after.otherHeap() - before.otherHeap()));
  }

  /** Returns all commits so far. Between turns, that is exact. */
  long commits() {
    long sum = 0;
    for (int i = 0; i < members.size(); i++) {
      sum += counts.getOpaque((i + 1) * STRIDE);
    }
    return sum;
  }

  /** Returns the times of the commits that were timed. Call it between turns. */
  Histogram times() {
    members.forEach(Member::handIn);
    return nanos;
  }

  /** A turn in which the log has stalled goes on until it moves, so that every turn has a rate. */
  private void awaitCommitsAbove(Turn before) throws InterruptedException {
    while (commits() == before.commits()
        && failure == null
        && System.nanoTime() - before.nanos() < PATIENCE.toNanos()) {
      Thread.sleep(1);
    }
  }

  private Turn totals() {
    long byWriters = 0;
    for (long bytes : heap.getThreadAllocatedBytes(platformThreadIds)) {
      byWriters += bytes;
    }
    long byOthers =
        heap.getTotalThreadAllocatedBytes() - heap.getCurrentThreadAllocatedBytes() - byWriters;
    return new Turn(System.nanoTime(), commits(), byWriters, byOthers);
  }

  private void meet() throws IOException, InterruptedException {
    try {
      gate.awaitAdvanceInterruptibly(gate.arrive(), PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      throw new BenchException("a commit did not return within " + PATIENCE.toSeconds() + " s");
    }
    switch (failure) {
      case null -> {}
      case IOException checked -> throw checked;
      case RuntimeException unchecked -> throw unchecked;
      case Throwable other -> throw new IllegalStateException("a writer died", other);
    }
  }

  private final class Member implements Runnable {
    private final int index;
    private final Target.Writer writer;

    /** Times wait here, so that the writers seldom meet at the histogram. */
    private final long[] times = new long[256];

    private int timed;

    Member(int index, Target.Writer writer) {
      this.index = index;
      this.writer = writer;
    }

    @Override
    public void run() {
      try {
        while (gate.arriveAndAwaitAdvance() >= 0) {
          while (index < writing) {
            burst();
          }
          gate.arriveAndAwaitAdvance();
        }
      } catch (Throwable e) {
        failure = e;
        gate.forceTermination();
      }
    }

    /** There is one call of the writer, so that a timed commit runs the same warm code. */
    private void burst() throws IOException {
      boolean keep = timing;
      long start = 0;
      for (int left = timeEvery; left > 0; left--) {
        if (left == 1) {
          start = System.nanoTime();
        }
        writer.append();
      }
      times[timed] = System.nanoTime() - start;
      timed += keep ? 1 : 0;
      if (timed == times.length) {
        handIn();
      }
      int slot = (index + 1) * STRIDE;
      counts.setOpaque(slot, counts.getPlain(slot) + timeEvery);
    }

    private void handIn() {
      synchronized (nanos) {
        for (int i = 0; i < timed; i++) {
          nanos.recordValue(Math.min(times[i], nanos.getHighestTrackableValue()));
        }
      }
      timed = 0;
    }
  }
}
