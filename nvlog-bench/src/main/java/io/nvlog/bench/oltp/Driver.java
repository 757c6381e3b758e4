package io.nvlog.bench.oltp;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.HdrHistogram.Histogram;

/** Runs a workload in a closed loop: each client starts a transaction when its last one ends. */
public final class Driver {
  static final int MOST_ATTEMPTS = 20;
  private static final String DEADLOCK = "40001";
  private static final String LOCK_TIMEOUT = "40XL1";

  private final Database database;
  private final AtomicInteger nextNumber;
  private final BitSet acknowledged = new BitSet();
  private final AtomicLong deadlocks = new AtomicLong();
  private final AtomicLong lockTimeouts = new AtomicLong();
  private final AtomicLong preparingNanos = new AtomicLong();
  private volatile boolean failed;

  /** Makes a driver whose first transaction has the number {@code firstNumber}. */
  public Driver(Database database, int firstNumber) {
    this.database = database;
    this.nextNumber = new AtomicInteger(firstNumber);
  }

  /**
   * Runs the clients until {@code goOn} says no, or one of them fails. Each runs at least one
   * transaction.
   *
   * @param onCommit gets the number of each transaction that committed a change, on its thread
   */
  public Turn run(
      ClientFactory workload,
      int clients,
      BooleanSupplier goOn,
      ThreadFactory threadFactory,
      IntConsumer onCommit)
      throws SQLException, InterruptedException {
    List<Callable<Histogram>> tasks = new ArrayList<>();
    for (int i = 0; i < clients; i++) {
      tasks.add(() -> runClient(workload, goOn, onCommit));
    }
    Histogram latencyNanos = Turn.newHistogram();
    long compilingBefore = compilingMillis();
    long start = System.nanoTime();
    try (var threads = Executors.newFixedThreadPool(clients, threadFactory)) {
      for (Future<Histogram> client : threads.invokeAll(tasks)) {
        latencyNanos.add(client.get());
      }
    } catch (ExecutionException e) {
      throw new SQLException("a client of " + database.folder() + " failed", e.getCause());
    }
    return new Turn(
        latencyNanos,
        System.nanoTime() - start - preparingNanos.getAndSet(0) / clients,
        compilingMillis() - compilingBefore,
        deadlocks.getAndSet(0),
        lockTimeouts.getAndSet(0));
  }

  /** Returns the number of the next transaction. */
  public int nextNumber() {
    return nextNumber.get();
  }

  /** Returns the transactions that committed a change, in all the runs that have ended. */
  public synchronized BitSet acknowledged() {
    return (BitSet) acknowledged.clone();
  }

  private Histogram runClient(ClientFactory workload, BooleanSupplier goOn, IntConsumer onCommit)
      throws SQLException {
    Histogram nanos = Turn.newHistogram();
    var committed = new BitSet();
    long preparing = 0;
    try (Connection connection = database.connect()) {
      try {
        Workload.Client client = workload.client(connection);
        do {
          int number = nextNumber.getAndIncrement();
          long unprepared = System.nanoTime();
          client.prepare(number);
          long start = System.nanoTime();
          preparing += start - unprepared;
          boolean changed = transact(connection, client, number);
          nanos.recordValue(System.nanoTime() - start);
          if (changed) {
            committed.set(number);
            onCommit.accept(number);
          }
        } while (!failed && goOn.getAsBoolean());
      } finally {
        if (!connection.isClosed()) {
          connection.rollback(); // Derby will not close a connection in mid-transaction
        }
      }
    } catch (SQLException | RuntimeException e) {
      failed = true;
      throw e;
    }
    preparingNanos.addAndGet(preparing);
    synchronized (this) {
      acknowledged.or(committed);
    }
    return nanos;
  }

  /** Runs one transaction to its end. {@link LoggingSampler} looks for this method by name. */
  private boolean transact(Connection connection, Workload.Client client, int number)
      throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try {
        return client.execute(number);
      } catch (SQLException e) {
        if (DEADLOCK.equals(e.getSQLState())) {
          deadlocks.incrementAndGet();
        } else if (LOCK_TIMEOUT.equals(e.getSQLState())) {
          lockTimeouts.incrementAndGet();
        } else {
          throw e;
        }
        if (attempt == MOST_ATTEMPTS) {
          throw new SQLException(
              "transaction %d did not get its locks in %d attempts".formatted(number, attempt), e);
        }
        connection.rollback();
      }
    }
  }

  private static long compilingMillis() {
    CompilationMXBean compilers = ManagementFactory.getCompilationMXBean();
    return compilers == null ? 0 : compilers.getTotalCompilationTime();
  }
}
