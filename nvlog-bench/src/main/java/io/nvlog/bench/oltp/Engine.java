package io.nvlog.bench.oltp;

import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The databases of one JVM, each with the record of what it has acknowledged. */
final class Engine {
  private static final Duration QUIET_WINDOW = Duration.ofMillis(10);
  private static final Duration WARM_UP_TURN = Duration.ofMillis(100);

  /** Names a database across JVMs. */
  record Name(String folder, String attributes) implements Serializable {
    Name(Database database) {
      this(database.folder().toString(), database.attributes());
    }

    Database database() {
      return new Database(Path.of(folder), attributes);
    }
  }

  private final Map<Name, Driver> drivers = new HashMap<>();

  /** Boots a database, and describes the log that it says it has. */
  String boot(Name name) throws SQLException {
    return Database.describeLog(name.database().nvlogInUse());
  }

  void fillCache(Name name) throws SQLException {
    name.database().fillCache();
  }

  /**
   * Runs many short turns. After a few long ones, the JIT would not have seen a client start, and
   * would discard its code in the first turn that counts.
   */
  void warmUp(Name name, Workload workload, int clients, Duration length)
      throws SQLException, InterruptedException {
    BooleanSupplier inTime = during(length);
    do {
      BooleanSupplier inTurn = during(WARM_UP_TURN);
      BooleanSupplier goOn = () -> inTurn.getAsBoolean() && inTime.getAsBoolean();
      driver(name).run(workload, clients, goOn, Thread::new, _ -> {});
    } while (inTime.getAsBoolean());
    settle(name, length);
  }

  /** Runs a turn. */
  Turn run(Name name, Workload workload, int clients, Duration length)
      throws SQLException, InterruptedException {
    Turn turn = driver(name).run(workload, clients, during(length), Thread::new, _ -> {});
    settle(name, length);
    return turn;
  }

  /** Runs a turn under the sampler, and returns the share of its time in logging. */
  double sampleLogging(Name name, Workload workload, int clients, Duration length)
      throws SQLException, InterruptedException {
    var sampler = new LoggingSampler();
    try (sampler) {
      BooleanSupplier inTime = during(length);
      BooleanSupplier goOn = () -> inTime.getAsBoolean() || !sampler.hasSamples();
      driver(name).run(workload, clients, goOn, sampler, _ -> {});
    }
    settle(name, length);
    return sampler.share();
  }

  List<String> audit(Name name, Auditor auditor) throws SQLException {
    try (Connection connection = name.database().connect()) {
      connection.setAutoCommit(true);
      return List.copyOf(auditor.audit(connection, driver(name).acknowledged()));
    }
  }

  /** Shuts a database down, and returns the number of its next transaction. */
  int shutDown(Name name) throws SQLException {
    name.database().shutDown();
    return driver(name).nextNumber();
  }

  private Driver driver(Name name) {
    return drivers.computeIfAbsent(name, _ -> new Driver(name.database(), 0));
  }

  private static BooleanSupplier during(Duration length) {
    long end = System.nanoTime() + length.toNanos();
    return () -> System.nanoTime() - end < 0;
  }

  /** Lets a checkpoint or a drain finish, so that it does not slow the next database's turn. */
  private static void settle(Name name, Duration atMost) throws SQLException, InterruptedException {
    BooleanSupplier inTime = during(atMost);
    while (name.database().isDraining() && inTime.getAsBoolean()) {
      Thread.sleep(QUIET_WINDOW);
    }
    long after = backgroundCpuNanos();
    long before;
    do {
      before = after;
      Thread.sleep(QUIET_WINDOW);
      after = backgroundCpuNanos();
    } while (after - before > QUIET_WINDOW.toNanos() / 50 && inTime.getAsBoolean());
  }

  private static long backgroundCpuNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long nanos = 0;
    for (long id : threads.getAllThreadIds()) {
      if (id != Thread.currentThread().threadId()) {
        nanos += Math.max(0, threads.getThreadCpuTime(id));
      }
    }
    return nanos;
  }
}
