package io.nvlog.derby.script;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Follows a script in a child JVM, which need not have nvlog. An argument is a URL to connect to, a
 * statement to run, or {@code wait}. It prints first columns and failures, and goes on after both.
 * It has a package of its own, for when nvlog is on the module path.
 */
public final class SqlMain {
  private SqlMain() {}

  public static void main(String[] script) throws IOException {
    Connection connection = null;
    for (String step : script) {
      try {
        if (step.startsWith("jdbc:")) {
          connection = DriverManager.getConnection(step);
        } else if (step.equals("wait")) {
          System.out.println("waiting");
          System.in.read(); // ends if the test dies
        } else {
          run(connection, step);
        }
      } catch (SQLException failure) {
        for (SQLException e = failure; e != null; e = e.getNextException()) {
          System.out.println(e.getSQLState() + " " + e.getMessage());
        }
      }
    }
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          System.out.println(rows.getString(1));
        }
      }
    }
  }
}
