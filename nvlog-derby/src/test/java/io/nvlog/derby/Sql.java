package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A connection, with JDBC's ceremony folded away. A database's shutdown closes it. */
record Sql(Connection connection) {
  Sql run(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      statement.execute();
    }
    return this;
  }

  /** Calls a procedure of {@code SYSCS_UTIL}, named without its prefix. */
  Sql call(String procedure, Object... parameters) throws SQLException {
    String marks = ",?".repeat(parameters.length).replaceFirst(",", "");
    return run("CALL SYSCS_UTIL.SYSCS_" + procedure + "(" + marks + ")", parameters);
  }

  /** Returns the first column. */
  List<String> strings(String query, Object... parameters) throws SQLException {
    List<String> values = new ArrayList<>();
    try (PreparedStatement statement = prepare(query, parameters);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  List<Long> numbers(String query, Object... parameters) throws SQLException {
    return strings(query, parameters).stream().map(Long::valueOf).toList();
  }

  long number(String query, Object... parameters) throws SQLException {
    return numbers(query, parameters).getFirst();
  }

  /** Returns the connection's warnings, each as its SQLState and its message. */
  List<String> warnings() throws SQLException {
    return Stream.iterate(connection.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
        .map(warning -> warning.getSQLState() + " " + warning.getMessage())
        .toList();
  }

  /** Creates the table {@code T}, which is all the data that many tests need. */
  Sql createT() throws SQLException {
    return run("CREATE TABLE T (N INT PRIMARY KEY)");
  }

  Sql insert(int... values) throws SQLException {
    for (int value : values) {
      run("INSERT INTO T VALUES (?)", value);
    }
    return this;
  }

  Sql assertT(Integer... expected) throws SQLException {
    assertThat(numbers("SELECT N FROM T ORDER BY N")).map(Long::intValue).containsExactly(expected);
    return this;
  }

  Sql begin() throws SQLException {
    connection.setAutoCommit(false);
    return this;
  }

  Sql commit() throws SQLException {
    connection.setAutoCommit(true);
    return this;
  }

  Sql rollback() throws SQLException {
    connection.rollback();
    return commit();
  }

  /** Has Derby check every user table against its indexes. */
  Sql assertConsistent() throws SQLException {
    assertThat(
            numbers(
                "SELECT SYSCS_UTIL.SYSCS_CHECK_TABLE('APP', TABLENAME) FROM SYS.SYSTABLES"
                    + " WHERE TABLETYPE = 'T'"))
        .isNotEmpty()
        .containsOnly(1L);
    return this;
  }

  private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      Object value = parameters[i];
      statement.setObject(i + 1, value instanceof Path ? value.toString() : value);
    }
    return statement;
  }
}
