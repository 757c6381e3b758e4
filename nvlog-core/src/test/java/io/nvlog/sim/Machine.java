package io.nvlog.sim;

import io.nvlog.NvLogBuilder;
import io.nvlog.internal.log.Administration;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Scheduler;
import io.nvlog.sim.Hook.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Logger;

/**
 * One process on a simulated machine, whose files live in memory. Taking a crash image does not
 * disturb it, so one run can be crashed at every step:
 *
 * <pre>{@code
 * try (Machine machine = Machine.create(Threads.SEEDED, seed).withDax()) {
 *   machine.hook(step -> {
 *     try (Machine next = machine.powerLoss().boot(Threads.ON_DEMAND, seed)) {
 *       check(next.builder(ring).open());   // closing the machine disposes of the log
 *     }
 *     return Outcome.PROCEED;
 *   });
 *   NvLog log = machine.builder(ring).capacity(1 << 20).open();
 *   machine.runAll(() -> write(log), () -> write(log));
 * }
 * }</pre>
 */
public final class Machine implements AutoCloseable {
  /** Held here because the logging system keeps its loggers, and so their filters, only weakly. */
  private static final Logger LOGGER = Logger.getLogger("io.nvlog");

  private static final long POLL_NANOS = 100_000;

  static {
    // Thousands of images would each warn of their crash, and every injected fault of itself.
    LOGGER.setFilter(
        record ->
            !record.getMessage().contains("closed cleanly") && !isSimulated(record.getThrown()));
  }

  final Scheduler scheduler;

  /** Guarded by the storage. */
  final SplittableRandom random;

  private final SplittableRandom crashRandom;
  private final Storage storage;
  private final Host host;

  /** Null with real threads. */
  private final SeededScheduler seeded;

  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final AtomicInteger taskCount = new AtomicInteger();
  private volatile Hook hook;
  private volatile boolean halted;

  /** Who decides which thread runs. */
  public enum Threads {
    /**
     * The seed does, at each step, load, lock and wait, and time is simulated. Only the thread that
     * made the machine, and those of {@link #runAll}, may use it. They may wait for each other only
     * through {@link #await} and the locks of the {@linkplain #host host's} scheduler.
     */
    SEEDED,

    /** As {@link #SEEDED}, but a thread runs until it waits. The cheapest way to check an image. */
    ON_DEMAND,

    /**
     * The JVM does, so any thread may use the machine, and no seed replays the run. A log's threads
     * end only when it is closed, which throws on a halted machine.
     */
    REAL
  }

  /** Some work. */
  @FunctionalInterface
  public interface Task<E extends Exception> {
    /** Does it. */
    void run() throws E;
  }

  Machine(Storage storage, Threads threads, long seed) {
    this.storage = storage;
    this.random = new SplittableRandom(seed);
    this.crashRandom = random.split();
    this.seeded =
        threads == Threads.REAL
            ? null
            : new SeededScheduler(random.nextLong(), threads == Threads.SEEDED, this::fail);
    this.scheduler = seeded == null ? Host.system().scheduler() : seeded;
    this.host = new Host(new SimDisk(this, storage), scheduler, random.split());
  }

  /** Starts a machine with an empty, ordinary disk. */
  public static Machine create(Threads threads, long seed) {
    return new Machine(new Storage(), threads, seed);
  }

  /**
   * Runs a test on a thread with a fixed lane in the log. Without that, a replay can differ in the
   * order of a few stores, if the thread that makes a machine also writes beside others.
   */
  public static void reproducibly(Task<?> test) {
    AtomicReference<Throwable> thrown = new AtomicReference<>();
    Thread thread = SeededScheduler.threadInLane(0, "driver", () -> attempt(test, thrown::set));
    thread.start();
    Host.system().scheduler().join(thread);
    rethrow(thrown.get());
  }

  /** Puts the files on a DAX file system, so that {@code PMEM} works and {@code AUTO} picks it. */
  public Machine withDax() {
    storage.dax = true;
    return this;
  }

  /** Adds a blank DAX device. */
  public Machine withDevice(Path path, long size) {
    storage.addDevice(path, size);
    return this;
  }

  /** Makes this an operating system that does not tell one boot from another. */
  public Machine withoutBootId() {
    storage.bootId = 0;
    return this;
  }

  /** Returns what production code runs on. */
  public Host host() {
    return host;
  }

  /** As {@link io.nvlog.NvLog#builder}. */
  public NvLogBuilder builder(Path ring) {
    return new BuilderImpl(ring, host);
  }

  /** Returns the other static methods of {@link io.nvlog.NvLog}. */
  public Administration administration() {
    return new Administration(host);
  }

  /** Sets what sees each step from now on; null for nothing. */
  public void hook(Hook next) {
    hook = next;
  }

  /** Returns one of the states that a power cut might leave now. Each call picks anew. */
  public Image powerLoss() {
    synchronized (storage) {
      return powerLoss(Landing.any(crashRandom));
    }
  }

  /** As {@link #powerLoss()}, with a say in how much lands. */
  public Image powerLoss(Landing landing) {
    synchronized (storage) {
      return new Image(storage.afterPowerLoss(landing, crashRandom));
    }
  }

  /** As {@link #cacheLoss}, on a file system that tells one mount from the next. */
  public Image remount(Landing landing) {
    synchronized (storage) {
      Storage next = storage.afterPowerLoss(landing, crashRandom);
      next.bootId = storage.bootId;
      next.mountNumber++;
      return new Image(next);
    }
  }

  /** Returns a state that losing the page cache might leave now, on the same boot and mount. */
  public Image cacheLoss(Landing landing) {
    synchronized (storage) {
      Storage next = storage.afterPowerLoss(landing, crashRandom);
      next.bootId = storage.bootId;
      return new Image(next);
    }
  }

  /** Returns the state that {@code kill -9} would leave now. */
  public Image processCrash() {
    synchronized (storage) {
      return new Image(storage.copy());
    }
  }

  /** Tells whether nothing is on its way to the medium, so that every power cut leaves the same. */
  public boolean isStable() {
    synchronized (storage) {
      return storage.isStable();
    }
  }

  /**
   * Runs each task on a thread of its own, and returns when all have ended or the machine has
   * halted. It throws the first failure from before the halt.
   */
  public void runAll(Task<?>... tasks) {
    try {
      List<Thread> threads = new ArrayList<>();
      for (Task<?> task : tasks) {
        threads.add(start(task));
      }
      threads.forEach(scheduler::join);
    } catch (Halted e) {
      // Either a failure, which is thrown below, or a crash that the test asked for.
    }
    rethrow(failure.getAndSet(null));
  }

  /** Starts a task on a thread of its own. Its failure halts the machine. */
  public Thread start(Task<?> task) {
    return scheduler.start("task-" + taskCount.getAndIncrement(), () -> attempt(task, this::fail));
  }

  /** Lets the other threads run until a condition holds. */
  public void await(BooleanSupplier condition) {
    if (seeded != null) {
      seeded.await(condition, Long.MAX_VALUE);
    }
    while (!condition.getAsBoolean()) {
      sleep(POLL_NANOS);
    }
  }

  /** Lets the other threads run for a time. */
  public void sleep(long nanos) {
    long end = scheduler.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = end - scheduler.nanoTime()) {
      checkRunning();
      scheduler.parkUninterruptibly(left);
    }
  }

  /** Stops the process: storage changes no more, and every later step throws {@link Halted}. */
  public void halt() {
    synchronized (storage) {
      halted = true;
    }
    if (seeded != null) {
      seeded.halt();
    }
  }

  /** Halts, and throws any failure of a hook or a thread that has not been thrown yet. */
  @Override
  public void close() {
    halt();
    rethrow(failure.getAndSet(null));
  }

  Outcome step(Step.Kind kind, Path file, long offset) {
    mayPreempt();
    checkRunning();
    Hook seer = hook;
    try {
      Outcome outcome = seer == null ? Outcome.PROCEED : seer.before(new Step(kind, file, offset));
      if (outcome == Outcome.FAIL && !kind.canFail()) {
        throw new IllegalArgumentException(kind + " cannot fail");
      }
      return outcome;
    } catch (Exception | AssertionError e) {
      throw fail(e);
    }
  }

  void mayPreempt() {
    if (seeded != null) {
      seeded.mayPreempt();
    }
  }

  /** Changes storage, in one piece as far as images are concerned. */
  void change(Runnable change) {
    synchronized (storage) {
      checkRunning();
      change.run();
    }
  }

  int nextInt(int bound) {
    synchronized (storage) {
      return random.nextInt(bound);
    }
  }

  /** Keeps a failure where the log, which catches everything, cannot swallow it. */
  Halted fail(Throwable cause) {
    if (!halted) {
      failure.compareAndSet(null, cause);
      halt();
    }
    return new Halted();
  }

  private void checkRunning() {
    if (halted) {
      throw new Halted();
    }
  }

  private static void attempt(Task<?> task, Consumer<Throwable> onFailure) {
    try {
      task.run();
    } catch (Exception | Error e) {
      onFailure.accept(e);
    }
  }

  private static void rethrow(Throwable thrown) {
    switch (thrown) {
      case null -> {}
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      default -> throw new AssertionError(thrown);
    }
  }

  private static boolean isSimulated(Throwable thrown) {
    return thrown != null
        && (thrown instanceof Halted
            || thrown instanceof InjectedFault
            || isSimulated(thrown.getCause()));
  }
}
