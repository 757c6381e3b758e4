package io.nvlog.sim;

import io.nvlog.internal.medium.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Runs real threads one at a time, on a clock of its own. Only the thread whose turn it is touches
 * this object, and the volatile {@code current} hands everything on to the next.
 */
final class SeededScheduler implements Scheduler {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long STEP_NANOS = 1_000;
  private static final long MAX_PAUSE_NANOS = 1_000_000;

  /** Timers keep firing in a deadlock, so it shows as a run that takes this many turns. */
  private static final long MAX_TURNS = 20_000_000;

  /** A thread's id, modulo this, picks its lane in the log, and so the order of some stores. */
  private static final int LANES = 128;

  private final SplittableRandom random;
  private final double switchChance;
  private final double stallChance;
  private final Consumer<Throwable> onFailure;
  private final List<Strand> strands = new CopyOnWriteArrayList<>();
  private final List<Strand> ready = new ArrayList<>();

  private volatile Strand current;
  private volatile boolean halted;
  private long now;
  private long turns;
  private int startCount;

  private static final class Strand {
    Thread thread;
    boolean started;
    boolean permit;
    long deadline;
    BooleanSupplier condition = () -> true;
  }

  /** The calling thread has the first turn. Without preemption it keeps that until it waits. */
  SeededScheduler(long seed, boolean preempts, Consumer<Throwable> onFailure) {
    this.random = new SplittableRandom(seed);
    this.switchChance = preempts ? Math.pow(0.5, random.nextInt(1, 6)) : 0;
    this.stallChance = random.nextBoolean() ? 0.05 : 0;
    this.onFailure = onFailure;
    Strand first = new Strand();
    first.thread = Thread.currentThread();
    first.started = true;
    strands.add(first);
    current = first;
  }

  /** Makes a thread whose lane does not depend on how many threads the JVM has had. */
  static Thread threadInLane(int lane, String name, Runnable task) {
    while (true) {
      Thread thread = Thread.ofVirtual().name(name).unstarted(task);
      if (thread.threadId() % LANES == lane % LANES) {
        return thread;
      }
    }
  }

  @Override
  public Thread start(String name, Runnable task) {
    self();
    Strand strand = new Strand();
    Runnable body =
        () -> {
          try {
            task.run();
          } catch (RuntimeException | Error e) {
            onFailure.accept(e);
          }
          strands.remove(strand);
          if (!halted) {
            passTurn();
          }
        };
    strand.thread =
        switchChance > 0
            ? threadInLane(++startCount, name, body)
            : Thread.ofVirtual().name(name).unstarted(body);
    strands.add(strand);
    return strand.thread;
  }

  @Override
  public void join(Thread thread) {
    await(() -> find(thread) == null, NEVER);
  }

  @Override
  public Lock newLock() {
    return new FairLock();
  }

  @Override
  public void park(long nanos) {
    Strand self = self();
    await(() -> self.permit || self.thread.isInterrupted(), nanos);
    self.permit = false;
  }

  @Override
  public void unpark(Thread thread) {
    Strand strand = find(thread);
    if (strand != null) {
      strand.permit = true;
    }
  }

  @Override
  public void backOff(int attempt) {
    await(() -> false, Math.min(MAX_PAUSE_NANOS, STEP_NANOS << Math.min(attempt, 10)));
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public long wallMillis() {
    return now / 1_000_000;
  }

  /** Lets time pass, and perhaps other threads run: for a moment, or for a long stall. */
  void mayPreempt() {
    now += STEP_NANOS;
    if (switchChance > 0 && random.nextDouble() < switchChance) {
      boolean stalls = random.nextDouble() < stallChance;
      await(() -> !stalls, random.nextLong(MAX_PAUSE_NANOS));
    }
  }

  /** Gives up the turn until a condition holds or the time has passed. */
  void await(BooleanSupplier condition, long nanos) {
    Strand self = self();
    self.condition = condition;
    self.deadline = nanos >= NEVER - now ? NEVER : now + nanos;
    passTurn();
    boolean interrupted = false;
    while (current != self && !halted) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      self.thread.interrupt();
    }
    self();
  }

  private void passTurn() {
    Strand next = ++turns > MAX_TURNS ? null : pick();
    if (next == null) {
      AssertionError stuck = new AssertionError("no thread makes progress");
      for (Strand strand : strands) {
        Throwable trace = new Throwable(strand.thread.getName());
        trace.setStackTrace(strand.thread.getStackTrace());
        stuck.addSuppressed(trace);
      }
      onFailure.accept(stuck);
    } else if (!next.started) {
      next.started = true;
      current = next;
      next.thread.start();
    } else if (next != current) {
      current = next;
      LockSupport.unpark(next.thread);
    }
  }

  private Strand pick() {
    ready.clear();
    Strand earliest = null;
    for (Strand strand : strands) {
      if (strand.deadline <= now || strand.condition.getAsBoolean()) {
        ready.add(strand);
      } else if (strand.deadline < (earliest == null ? NEVER : earliest.deadline)) {
        earliest = strand;
      }
    }
    if (!ready.isEmpty()) {
      return ready.get(random.nextInt(ready.size()));
    }
    if (earliest != null) {
      now = earliest.deadline;
    }
    return earliest;
  }

  /** Makes every thread throw from its wait. */
  void halt() {
    halted = true;
    for (Strand strand : strands) {
      if (strand.started && strand.thread != Thread.currentThread()) {
        LockSupport.unpark(strand.thread);
      }
    }
  }

  private Strand self() {
    if (halted) {
      throw new Halted();
    }
    Strand self = current;
    if (self.thread != Thread.currentThread()) {
      throw new IllegalStateException("this thread is not the machine's; use Threads.REAL");
    }
    return self;
  }

  private Strand find(Thread thread) {
    for (Strand strand : strands) {
      if (strand.thread == thread) {
        return strand;
      }
    }
    return null;
  }

  /** The log uses only the methods that are overridden. */
  @SuppressWarnings("serial")
  private final class FairLock extends ReentrantLock {
    private final Queue<Strand> queue = new ArrayDeque<>(1);
    private int holds;

    @Override
    public void lock() {
      mayPreempt();
      Strand self = self();
      if (queue.peek() != self) {
        queue.add(self);
        if (queue.peek() != self) {
          await(() -> queue.peek() == self, NEVER);
        }
      }
      holds++;
    }

    @Override
    public boolean tryLock() {
      mayPreempt();
      if (!queue.isEmpty()) {
        return false;
      }
      queue.add(self());
      holds++;
      return true;
    }

    @Override
    public void unlock() {
      if (!halted && --holds == 0) {
        queue.remove();
        mayPreempt();
      }
    }
  }
}
