import io.nvlog.derby.NvLogStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Boots Derby databases whose log is a ring on DAX, checks them, and then commits until it is
 * killed. The databases lie on a file system without DAX, so a kill takes their unsynced pages.
 *
 * <p>Arguments: {@code load} or {@code verify}, the file of acknowledgements, and for each database
 * its name and its ring.
 */
final class DerbyWorkload {
  private static final int NOTE_LENGTH = 3000;

  private DerbyWorkload() {}

  public static void main(String[] args) throws Exception {
    for (int i = 2; i < args.length; i += 2) {
      String name = args[i];
      String url = "jdbc:derby:" + name;
      if (!Files.exists(Path.of(System.getProperty("derby.system.home"), name))) {
        create(url + ";create=true;nvlogCapacity=1m;nvlog=" + args[i + 1]);
      }
      Session[] sessions = new Session[Ledger.WRITERS];
      long[] recovered = new long[Ledger.WRITERS];
      for (int writer = 0; writer < Ledger.WRITERS; writer++) {
        sessions[writer] = new Session(DriverManager.getConnection(url), writer);
        recovered[writer] = sessions[writer].check();
      }
      requirePmem(url);

      Ledger ledger = new Ledger(name, Path.of(args[1]));
      ledger.check(recovered, "PMEM+libpmem; tables consistent");
      if (args[0].equals("load")) {
        ledger.startWriters(recovered, (writer, number) -> sessions[writer].commit(number));
      }
    }
  }

  private static void create(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute(NvLogStatus.CREATE_FUNCTION);
      for (int writer = 0; writer < Ledger.WRITERS; writer++) {
        sql.execute("create table entry" + writer + " (n bigint primary key, note varchar(4000))");
        sql.execute("create table total" + writer + " (n bigint)");
        sql.execute("insert into total" + writer + " values 0");
      }
    }
  }

  private static void requirePmem(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet status = connection.createStatement().executeQuery(NvLogStatus.QUERY)) {
      if (!status.next()
          || !status.getString("MEDIUM").equalsIgnoreCase("PMEM")
          || !status.getBoolean("LIBPMEM")) {
        throw new AssertionError(url + " does not log to persistent memory through libpmem");
      }
    }
  }

  /** One writer, whose transactions each add an entry and count it in another table. */
  private static final class Session {
    private final Connection connection;
    private final int writer;
    private final PreparedStatement insert;
    private final PreparedStatement count;

    Session(Connection connection, int writer) throws SQLException {
      this.connection = connection;
      this.writer = writer;
      connection.setAutoCommit(false);
      insert = connection.prepareStatement("insert into entry" + writer + " values (?, ?)");
      count = connection.prepareStatement("update total" + writer + " set n = n + 1");
    }

    void commit(long number) throws SQLException {
      insert.setLong(1, number);
      insert.setString(2, note(number));
      insert.execute();
      count.execute();
      connection.commit();
    }

    /** Returns the newest commit, after checking that all up to it are there and whole. */
    long check() throws SQLException {
      long newest = 0;
      try (Statement sql = connection.createStatement()) {
        sql.execute("values syscs_util.syscs_check_table('APP', 'ENTRY" + writer + "')");
        sql.getResultSet().next();
        ResultSet rows = sql.executeQuery("select n, note from entry" + writer + " order by n");
        while (rows.next()) {
          if (rows.getLong(1) != ++newest || !rows.getString(2).equals(note(newest))) {
            throw new AssertionError("entry " + newest + " of writer " + writer + " is wrong");
          }
        }
        ResultSet total = sql.executeQuery("select n from total" + writer);
        if (!total.next() || total.getLong(1) != newest) {
          throw new AssertionError("a transaction of writer " + writer + " survived in part");
        }
      }
      connection.commit();
      return newest;
    }

    private static String note(long number) {
      return (number + " ").repeat(NOTE_LENGTH).substring(0, NOTE_LENGTH);
    }
  }
}
