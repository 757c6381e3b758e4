package io.nvlog.bench.oltp;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A prepared statement that takes its parameters as arguments. It closes with its connection. */
public final class Sql {
  /** Takes what it needs from the current row. */
  @FunctionalInterface
  public interface RowReader<T> {
    /** Reads the row, without moving the cursor. */
    T read(ResultSet row) throws SQLException;
  }

  /** Looks at the current row. */
  @FunctionalInterface
  public interface RowVisitor {
    /** Reads the row, without moving the cursor. */
    void visit(ResultSet row) throws SQLException;
  }

  private final String text;
  private final PreparedStatement statement;

  /** Prepares a statement. */
  public Sql(Connection connection, String text) throws SQLException {
    this.text = text;
    this.statement = connection.prepareStatement(text);
  }

  /** Prepares an insert of a whole row. */
  public static Sql insert(Connection connection, String table, int columns) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(columns, "?"));
    return new Sql(connection, "INSERT INTO " + table + " VALUES (" + marks + ")");
  }

  /** Runs statements, each of which ends with a semicolon. */
  public static void runScript(Connection connection, String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String one : script.split(";", -1)) {
        if (!one.isBlank()) {
          statement.execute(one);
        }
      }
    }
  }

  /** Runs a query once, and shows each of its rows. */
  public static void scan(Connection connection, String query, RowVisitor visitor)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      while (row.next()) {
        visitor.visit(row);
      }
    }
  }

  /** Reads every column of a row, as an application that shows them would. */
  public static Object[] columns(ResultSet row) throws SQLException {
    var values = new Object[row.getMetaData().getColumnCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getObject(i + 1);
    }
    return values;
  }

  /** Runs an insert, an update or a delete, and returns how many rows it changed. */
  public int change(@Nullable Object... parameters) throws SQLException {
    bind(parameters);
    return statement.executeUpdate();
  }

  /** As {@link #change}, where exactly one row must be there. */
  public void changeOne(@Nullable Object... parameters) throws SQLException {
    int rows = change(parameters);
    if (rows != 1) {
      throw new SQLException(rows + " rows, not 1, were changed by " + describe(parameters));
    }
  }

  /** Runs a query, and reads all its rows. */
  public <T> List<T> all(RowReader<T> reader, Object... parameters) throws SQLException {
    bind(parameters);
    var rows = new ArrayList<T>();
    try (ResultSet row = statement.executeQuery()) {
      while (row.next()) {
        rows.add(reader.read(row));
      }
    }
    return rows;
  }

  /** Runs a query, and reads its first row, if it has any. */
  public <T> Optional<T> first(RowReader<T> reader, Object... parameters) throws SQLException {
    bind(parameters);
    try (ResultSet row = statement.executeQuery()) {
      return row.next() ? Optional.of(reader.read(row)) : Optional.empty();
    }
  }

  /** As {@link #first}, where a row must be there. */
  public <T> T one(RowReader<T> reader, Object... parameters) throws SQLException {
    return first(reader, parameters)
        .orElseThrow(() -> new SQLException("no row was found by " + describe(parameters)));
  }

  private void bind(@Nullable Object[] parameters) throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
  }

  private String describe(@Nullable Object[] parameters) {
    return text + " with " + Arrays.toString(parameters);
  }
}
