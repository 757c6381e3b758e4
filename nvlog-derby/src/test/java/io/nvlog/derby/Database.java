package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nvlog.derby.internal.boot.Attachment;
import io.nvlog.derby.internal.boot.RingStatus;
import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.LogFolder;
import io.nvlog.derby.internal.drain.MarkFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.derby.iapi.services.locks.LockFactory;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.raw.log.LogFactory;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Property;
import org.apache.derby.shared.common.reference.SQLState;

/** A database under test. Every way to connect says which log it expects, and checks that. */
record Database(Path folder, Path ring) {
  /** Keeps the background drainer away, so that a crash finds commits that only the ring has. */
  static final String NO_DRAIN = "nvlogDrainLag=3600s";

  static final String ACCEPT_LOSS = "nvlogAcceptLoss=true";
  static final String SMALL_RING = "nvlogCapacity=1m";
  static final String PAGE_CACHE = "nvlogMedium=page-cache";

  String url(String... attributes) {
    return "jdbc:derby:" + folder + ";" + String.join(";", attributes);
  }

  String ringAttribute() {
    return "nvlog=" + ring;
  }

  Path logFolder() {
    return folder.resolve("log");
  }

  NavigableSet<Long> logFiles() throws IOException {
    return new LogFolder(logFolder(), new Storage(), true).logFileNumbers();
  }

  /** Creates the database on a 4 MiB ring, unless the attributes say otherwise. */
  Sql create(String... attributes) throws SQLException {
    return onNvlog(
        "create=true", ringAttribute(), "nvlogCapacity=4m", String.join(";", attributes));
  }

  Sql onNvlog(String... attributes) throws SQLException {
    Connection connection = DriverManager.getConnection(url(attributes));
    assertThat(attachment()).as("the ring of %s", folder).isNotNull();
    return new Sql(connection);
  }

  Sql onStock(String... attributes) throws SQLException {
    Connection connection = DriverManager.getConnection(url(attributes));
    assertThat(attachment()).as("the ring of %s", folder).isNull();
    return new Sql(connection);
  }

  /** Returns the reason for a failed boot, and checks that the boot changed no file. */
  SQLException refusal(String... attributes) throws IOException {
    Map<Path, Long> before = Folders.checksums(folder.getParent());
    SQLException reason = failure(attributes);
    assertThat(Folders.checksums(folder.getParent())).as(reason.getMessage()).isEqualTo(before);
    return reason;
  }

  /** Returns the innermost of the exceptions that a connection fails with. */
  SQLException failure(String... attributes) {
    SQLException failure =
        catchThrowableOfType(
            SQLException.class, () -> DriverManager.getConnection(url(attributes)));
    assertThat((Throwable) failure).as("the failure of %s", url(attributes)).isNotNull();
    while (failure.getNextException() != null && failure.getSQLState().matches("XJ04[01]|XBM01")) {
      failure = failure.getNextException();
    }
    return failure;
  }

  void shutDown(String... credentials) {
    assertThat(failure("shutdown=true", String.join(";", credentials)).getSQLState())
        .isEqualTo("08006");
  }

  /**
   * Ends the database as a crash would, without the cost of another JVM: nothing more is drained,
   * and no page is written.
   */
  void crash(String... credentials) {
    attachment().onRing().log().stop(StandardException.newException(SQLState.LOG_STORE_CORRUPT));
    stopIfBooted(credentials);
  }

  void stopIfBooted(String... credentials) {
    if (isBooted()) {
      failure("shutdown=true", String.join(";", credentials));
    }
    awaitCleanUps();
    assertThat(isBooted()).isFalse();
  }

  /** A daemon that cleans up after an error may be stopping the database. */
  private static void awaitCleanUps() {
    for (int tries = 0; tries < 1000 && anyDaemonCleansUp(); tries++) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  private static boolean anyDaemonCleansUp() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey().getName().matches("derby\\..*|nvlog-stop.*"))
        .flatMap(thread -> Stream.of(thread.getValue()))
        .anyMatch(frame -> frame.getMethodName().equals("cleanupOnError"));
  }

  /** Leaves the least log that the mark vouches for, and noise after it, as a power cut may. */
  void dropUnsyncedLog() throws IOException, StandardException {
    var logs = new LogFolder(logFolder(), new Storage(), true);
    var end = new LogCounter(MarkFile.read(logs).endInstant());
    for (long later : logFiles().tailSet(end.getLogFileNumber(), false)) {
      Files.delete(logs.logFile(later));
    }
    try (var file = new RandomAccessFile(logs.logFile(end.getLogFileNumber()).toFile(), "rw")) {
      byte[] noise = new byte[700];
      new Random(2).nextBytes(noise);
      file.setLength(end.getLogFilePosition());
      file.seek(end.getLogFilePosition());
      file.write(noise);
    }
  }

  /** Returns what the ring has been renamed to, each time that another database might need it. */
  List<Path> keptRings() throws IOException {
    return Folders.dataFiles(ring.getParent()).stream()
        .filter(file -> file.toString().startsWith(ring + ".kept-"))
        .toList();
  }

  boolean isBooted() {
    return service() != null;
  }

  boolean isGuarded() throws IOException {
    return ServiceProperties.isGuarded(ServiceProperties.read(new DatabaseFolder(folder)));
  }

  LogFactory logFactory() {
    return (LogFactory) Monitor.getServiceModule(service(), LogFactory.MODULE);
  }

  Object lockFactory() {
    return Monitor.getServiceModule(service(), LockFactory.class.getName());
  }

  Attachment attachment() {
    return logFactory() instanceof NvLogFactory factory ? factory.attachment() : null;
  }

  RingStatus status() {
    return attachment().status();
  }

  private Object service() {
    return Monitor.getMonitor() == null
        ? null
        : Monitor.findService(Property.DATABASE_MODULE, folder.toString());
  }
}
