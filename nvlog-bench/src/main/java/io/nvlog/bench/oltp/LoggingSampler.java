package io.nvlog.bench.oltp;

import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes client threads, and takes their stacks about once a millisecond, whether they run or wait.
 * A stack is taken at the thread's next safepoint, so the share is an estimate.
 */
final class LoggingSampler implements ThreadFactory, AutoCloseable {
  private static final long MEAN_INTERVAL_NANOS = 1_000_000;
  private static final String LOCK_MANAGER = "io.nvlog.derby.internal.lock.";

  /** Where a thread was. */
  enum Activity {
    LOGGING,
    OTHER_WORK,
    NO_TRANSACTION
  }

  private final List<Thread> clients = new CopyOnWriteArrayList<>();
  private final Thread sampler = Thread.ofPlatform().daemon().unstarted(this::sample);
  private volatile boolean closed;
  private volatile boolean hasSamples;
  private long logging;
  private long otherWork;

  @Override
  public synchronized Thread newThread(Runnable client) {
    var thread = new Thread(client);
    clients.add(thread);
    if (clients.size() == 1) {
      sampler.start();
    }
    return thread;
  }

  boolean hasSamples() {
    return hasSamples;
  }

  /** Returns the part of the samples in transactions that were in logging. Close it first. */
  double share() {
    return (double) logging / (double) (logging + otherWork);
  }

  @Override
  public void close() {
    closed = true;
    try {
      sampler.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Applies one rule to both logs: everything under a call to the log is logging, be it making the
   * record, waiting for a lock or waiting for a sync. The exception is {@code doMe}, through which
   * the log calls back to have the page changed. A wait for a row's lock is not logging.
   */
  static Activity classify(StackTraceElement[] innermostFirst) {
    boolean changingPage = false;
    for (StackTraceElement frame : innermostFirst) {
      String type = frame.getClassName();
      changingPage |= frame.getMethodName().equals("doMe");
      if (!changingPage
          && (type.startsWith("org.apache.derby.impl.store.raw.log.")
              || (type.startsWith("io.nvlog.derby.") && !type.startsWith(LOCK_MANAGER)))) {
        return Activity.LOGGING;
      }
      if (type.equals(Driver.class.getName()) && frame.getMethodName().equals("transact")) {
        return Activity.OTHER_WORK;
      }
    }
    return Activity.NO_TRANSACTION;
  }

  private void sample() {
    var random = new SplittableRandom(0);
    while (!closed) {
      // An even beat could fall in step with the transactions.
      LockSupport.parkNanos(random.nextLong(2 * MEAN_INTERVAL_NANOS));
      for (Thread client : clients) {
        switch (classify(client.getStackTrace())) {
          case LOGGING -> logging++;
          case OTHER_WORK -> otherWork++;
          case NO_TRANSACTION -> {}
        }
      }
      hasSamples = logging + otherWork > 0;
    }
  }
}
