package io.nvlog.bench.oltp;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.bench.support.MediumFacts;
import io.nvlog.derby.NvLogStatus;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;

/**
 * An embedded Derby database.
 *
 * @param attributes what its URL adds to choose the log; empty for Derby's own
 */
public record Database(Path folder, String attributes) {
  /** The same for every database: enough to hold the tables, so that the log is what differs. */
  public static final int PAGE_CACHE_PAGES = 65_536;

  /**
   * Derby would recompile statements as their tables grow, and give the JIT new classes each time.
   */
  private static final String KEEP_PLANS =
      "CALL SYSCS_UTIL.SYSCS_SET_DATABASE_PROPERTY('derby.language.stalePlanCheckInterval', '%d')"
          .formatted(Integer.MAX_VALUE);

  private static final String SHUT_DOWN = "08006";
  private static final String NOT_BOOTED = "XJ004";

  /** Sets up the engine of this JVM. Call it before the first connection. */
  public static void configureEngine(Path messageFile) {
    System.setProperty("derby.stream.error.file", messageFile.toString());
    Properties properties = System.getProperties();
    properties.putIfAbsent("derby.storage.pageCacheSize", Integer.toString(PAGE_CACHE_PAGES));
    // By default Derby looks for a deadlock only after 20 seconds, which is many turns.
    properties.putIfAbsent("derby.locks.deadlockTimeout", "1");
    // It would scan indexes, and recompile statements, in the turns of other databases.
    properties.putIfAbsent("derby.storage.indexStats.auto", "false");
  }

  /** Puts the answer of {@link #nvlogInUse} into words. */
  static String describeLog(Optional<MediumFacts> nvlog) {
    return nvlog.map(String::valueOf).orElse("Derby's own log");
  }

  /** Adds up the files in a folder, from which Derby may be deleting some. */
  static long bytesIn(Path folder) {
    File[] files = folder.toFile().listFiles();
    return files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
  }

  /** Returns the folder of the database that a connection is to. */
  public static String folderOf(Connection connection) throws SQLException {
    return connection.getMetaData().getURL().replaceFirst("jdbc:derby:", "");
  }

  /** Creates a stock database with the workload's tables, and shuts it down. */
  public static Database load(Path folder, Workload workload) throws SQLException {
    var database = new Database(folder, "");
    try (Connection connection = database.connect(";create=true");
        Statement statement = connection.createStatement()) {
      statement.execute(NvLogStatus.CREATE_FUNCTION);
      statement.execute(KEEP_PLANS);
      workload.load(connection);
    }
    database.shutDown();
    return database;
  }

  /** Copies this stock database, which must be shut down. */
  public Database copyTo(Path target) throws SQLException {
    return copy(target, "");
  }

  /** As {@link #copyTo(Path)}, with the copy's log files in a folder of their own. */
  public Database copyTo(Path target, Path logFolder) throws SQLException {
    return copy(target, ";logDevice=" + logFolder);
  }

  /** Returns this database as it is with nvlog, which takes over at the next boot. */
  public Database withNvlog(Path ring, Medium medium, int capacityMib) {
    String mediumName = medium.name().toLowerCase(Locale.ROOT).replace('_', '-');
    return new Database(
        folder,
        ";nvlog=" + ring + ";nvlogMedium=" + mediumName + ";nvlogCapacity=" + capacityMib + "m");
  }

  /** Returns this database on nvlog as it is with early lock release. */
  public Database releasingEarly() {
    return new Database(folder, attributes + ";nvlogEarlyLockRelease=true");
  }

  /** Connects, with auto-commit off. The first connection boots, and recovers if it must. */
  public Connection connect() throws SQLException {
    return connect(attributes);
  }

  /** Boots the database, and asks it what nvlog runs on. It is empty on Derby's own log. */
  public Optional<MediumFacts> nvlogInUse() throws SQLException {
    return status(
        row ->
            new MediumFacts(
                Medium.valueOf(row.getString("MEDIUM")),
                Durability.valueOf(row.getString("DURABILITY")),
                row.getBoolean("LIBPMEM")));
  }

  /** Tells whether nvlog has records that it has yet to copy to Derby's log files. */
  boolean isDraining() throws SQLException {
    return status(row -> row.getLong("UNDRAINED_BYTES") > 0).orElse(false);
  }

  /** Reads every table and index into Derby's cache, which a short warm-up would leave cold. */
  void fillCache() throws SQLException {
    try (Connection connection = connect()) {
      connection.setAutoCommit(true);
      var scans =
          new Sql(
              connection,
              """
              SELECT tablename, isindex, conglomeratename
              FROM sys.systables t JOIN sys.sysconglomerates c ON t.tableid = c.tableid
              WHERE tabletype = 'T'
              """);
      for (String scan : scans.all(Database::countingScan)) {
        Sql.scan(connection, scan, _ -> {});
      }
    }
  }

  /** Shuts the database down cleanly, if this JVM has booted it. */
  public void shutDown() throws SQLException {
    try {
      connect(";shutdown=true").close();
    } catch (SQLException e) {
      if (!SHUT_DOWN.equals(e.getSQLState()) && !NOT_BOOTED.equals(e.getSQLState())) {
        throw e;
      }
    }
  }

  private <T> Optional<T> status(Sql.RowReader<T> reader) throws SQLException {
    try (Connection connection = connect()) {
      connection.setAutoCommit(true);
      return new Sql(connection, NvLogStatus.QUERY).first(reader);
    }
  }

  private static String countingScan(ResultSet row) throws SQLException {
    String index = row.getBoolean(2) ? '"' + row.getString(3) + '"' : "NULL";
    return "SELECT COUNT(*) FROM %s --DERBY-PROPERTIES index=%s".formatted(row.getString(1), index);
  }

  private Database copy(Path target, String creationAttributes) throws SQLException {
    var copy = new Database(target, "");
    copy.connect(";createFrom=" + folder + creationAttributes).close();
    copy.shutDown();
    return copy;
  }

  private Connection connect(String urlAttributes) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:derby:" + folder + urlAttributes);
    connection.setAutoCommit(false);
    return connection;
  }
}
