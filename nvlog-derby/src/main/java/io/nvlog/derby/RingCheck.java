package io.nvlog.derby;

import io.nvlog.derby.internal.boot.DerbyVersion;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.shared.common.reference.Property;

/** Finds out whether a connection's database is on a ring and, if it is not, the likely reason. */
final class RingCheck {
  private static final String ON_STOCK_LOG = "XSLN2";
  private static final String NO_SUCH_FUNCTION = "42ZB4";
  private static final String PROTOCOL = "jdbc:derby:";
  private static final String MODULES = "org/apache/derby/modules.properties";

  private RingCheck() {}

  static void require(Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    String url = about.getURL();
    if (url == null || !url.startsWith(PROTOCOL)) {
      throw failure(
          "This is a connection to " + about.getDatabaseProductName() + ", not to Derby.");
    }
    String version = about.getDatabaseProductVersion();
    if (!version.startsWith(DerbyVersion.KNOWN)) {
      throw failure("This is Derby %s, and nvlog needs %s.".formatted(version, DerbyVersion.KNOWN));
    }
    String name = url.substring(PROTOCOL.length()).strip();
    if (name.isEmpty() || name.startsWith("//")) {
      requireStatusRow(connection);
    } else if (!hasRing(name)) {
      throw failure("Database %s is on the stock log. %s".formatted(name, likelyReason()));
    }
  }

  private static boolean hasRing(String name) throws SQLException {
    try {
      Object database = Monitor.findService(Property.DATABASE_MODULE, name);
      return database != null && NvLogFactory.attachmentOf(database) != null;
    } catch (IllegalAccessError e) {
      throw failure(
          "On the module path, Derby has to export its packages to nvlog: " + e.getMessage());
    }
  }

  private static void requireStatusRow(Connection connection) throws SQLException {
    boolean onRing;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(NvLogStatus.QUERY)) {
      onRing = rows.next();
    } catch (SQLException e) {
      if (NO_SUCH_FUNCTION.equals(e.getSQLState())) {
        throw new SQLException(
            "nvlog: To ask this database about its log, run NvLogStatus.CREATE_FUNCTION first.",
            NO_SUCH_FUNCTION,
            e);
      }
      throw e;
    }
    if (!onRing) {
      throw failure("The database is on the stock log. The server's derby.log may say why.");
    }
  }

  private static String likelyReason() {
    if (NvLogFactory.class.getModule().isNamed()) {
      return "On the module path, derby.properties has to register nvlog's modules.";
    }
    if (!isRegistered()) {
      return "Derby cannot see nvlog's %s. A build that merges jars has to concatenate the files of that name."
          .formatted(MODULES);
    }
    return "The connection that boots it has to name a ring with nvlog=<file>, and it has to be a"
        + " writable folder.";
  }

  private static boolean isRegistered() {
    return Monitor.class.getClassLoader().resources(MODULES).anyMatch(RingCheck::namesNvlog);
  }

  private static boolean namesNvlog(URL modules) {
    var properties = new Properties();
    try (InputStream in = modules.openStream()) {
      properties.load(in);
    } catch (IOException e) {
      return false; // Derby could not have read it either
    }
    return properties.containsValue(NvLogFactory.class.getName());
  }

  private static SQLException failure(String message) {
    return new SQLException("nvlog: " + message, ON_STOCK_LOG);
  }
}
