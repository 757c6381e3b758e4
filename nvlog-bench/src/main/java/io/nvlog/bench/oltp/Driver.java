package io.nvlog.bench.oltp;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.HdrHistogram.Histogram;

/** Runs a workload in a closed loop: each client starts a transaction when its last one commits. */
public final class Driver {
  private final Database database;
  private final Workload workload;
  private final int clients;
  private final AtomicInteger nextNumber;
  private volatile boolean failed;

  /** Makes a driver whose first transaction has the number {@code firstNumber}. */
  public Driver(Database database, Workload workload, int clients, int firstNumber) {
    this.database = database;
    this.workload = workload;
    this.clients = clients;
    this.nextNumber = new AtomicInteger(firstNumber);
  }

  /**
   * Runs the clients until {@code goOn} says no, or one of them fails.
   *
   * @param onCommit gets each transaction's number, on its client's thread, once it has committed
   * @return the nanoseconds that each transaction took
   */
  public Histogram run(BooleanSupplier goOn, IntConsumer onCommit)
      throws SQLException, InterruptedException {
    List<Callable<Histogram>> tasks = new ArrayList<>();
    for (int i = 0; i < clients; i++) {
      tasks.add(() -> runClient(goOn, onCommit));
    }
    Histogram nanos = newHistogram();
    try (var threads = Executors.newFixedThreadPool(clients)) {
      for (Future<Histogram> client : threads.invokeAll(tasks)) {
        nanos.add(client.get());
      }
    } catch (ExecutionException e) {
      throw new SQLException("a client of " + database.folder() + " failed", e.getCause());
    }
    return nanos;
  }

  /**
   * Returns the number of the next transaction. After a run, all its earlier ones are committed.
   */
  public int nextNumber() {
    return nextNumber.get();
  }

  /** Returns an empty histogram of the kind that {@link #run} gives. */
  public static Histogram newHistogram() {
    return new Histogram(3);
  }

  private Histogram runClient(BooleanSupplier goOn, IntConsumer onCommit) throws SQLException {
    Histogram nanos = newHistogram();
    try (Connection connection = database.connect()) {
      try {
        Workload.Client client = workload.client(connection);
        while (!failed && goOn.getAsBoolean()) {
          int number = nextNumber.getAndIncrement();
          long start = System.nanoTime();
          client.execute(number);
          nanos.recordValue(System.nanoTime() - start);
          onCommit.accept(number);
        }
      } finally {
        if (!connection.isClosed()) {
          connection.rollback(); // Derby will not close a connection in mid-transaction
        }
      }
    } catch (SQLException | RuntimeException e) {
      failed = true;
      throw e;
    }
    return nanos;
  }
}
