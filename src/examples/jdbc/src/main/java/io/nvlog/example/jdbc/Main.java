package io.nvlog.example.jdbc;

import io.nvlog.derby.NvLogStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Takes orders, each with two lines, in an embedded Derby database. Only the URL and one check know
 * of nvlog. Kill it at any moment: the next run has every order that was reported, with both its
 * lines.
 *
 * <p>Arguments: a folder, and optionally how many orders to take.
 */
public final class Main {
  private Main() {}

  /** Runs the example. */
  public static void main(String[] args) throws IOException, SQLException {
    Path folder = Files.createDirectories(Path.of(args.length > 0 ? args[0] : "data"));
    int orders = args.length > 1 ? Integer.parseInt(args[1]) : 10;
    System.setProperty("derby.system.home", folder.toString());

    String url = "jdbc:derby:shop;create=true;nvlog=shop.ring;nvlogCapacity=4m";
    try (Connection connection = DriverManager.getConnection(url)) {
      NvLogStatus.requireRing(connection); // a Derby that cannot see nvlog ignores the attribute
      connection.setAutoCommit(false);
      createTablesOnce(connection);
      int found = count(connection, "orders");
      System.out.println("found " + found + " orders, " + count(connection, "lines") + " lines");
      connection.commit();
      for (int id = found + 1; id <= found + orders; id++) {
        takeOrder(connection, id);
        System.out.println("committed order " + id);
      }
    }
    shutDown();
  }

  private static void createTablesOnce(Connection connection) throws SQLException {
    try (ResultSet tables = connection.getMetaData().getTables(null, "APP", "ORDERS", null);
        Statement statement = connection.createStatement()) {
      if (!tables.next()) {
        statement.execute("CREATE TABLE orders (id INT PRIMARY KEY)");
        statement.execute("CREATE TABLE lines (order_id INT, item VARCHAR(20))");
      }
    }
  }

  private static void takeOrder(Connection connection, int id) throws SQLException {
    try (PreparedStatement order = connection.prepareStatement("INSERT INTO orders VALUES (?)");
        PreparedStatement lines =
            connection.prepareStatement("INSERT INTO lines VALUES (?, 'tea'), (?, 'milk')")) {
      order.setInt(1, id);
      order.executeUpdate();
      lines.setInt(1, id);
      lines.setInt(2, id);
      lines.executeUpdate();
      connection.commit();
    }
  }

  private static int count(Connection connection, String table) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT COUNT(*) FROM " + table)) {
      rows.next();
      return rows.getInt(1);
    }
  }

  /** A plain exit would be safe too. After this, even a Derby without nvlog can open the folder. */
  private static void shutDown() throws SQLException {
    try {
      DriverManager.getConnection("jdbc:derby:shop;shutdown=true").close();
    } catch (SQLException e) {
      if (!"08006".equals(e.getSQLState())) { // how Derby reports a shutdown that worked
        throw e;
      }
    }
  }
}
