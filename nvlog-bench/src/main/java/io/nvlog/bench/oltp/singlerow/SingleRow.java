package io.nvlog.bench.oltp.singlerow;

import io.nvlog.bench.oltp.Problems;
import io.nvlog.bench.oltp.Workload;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** A table of counters. A transaction adds 1 to one of them, found by its key, and commits. */
public record SingleRow(int rows) implements Workload {
  /** How many counters there are at scale 1. */
  public static final int STANDARD_ROWS = 10_000;

  @Override
  public long estimatedBytes() {
    return 60L * rows;
  }

  @Override
  public void load(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE counters (id INT NOT NULL, hits BIGINT)");
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO counters VALUES (?, 0)")) {
        for (int id = 0; id < rows; id++) {
          insert.setInt(1, id);
          insert.executeUpdate();
        }
      }
      statement.execute("ALTER TABLE counters ADD PRIMARY KEY (id)");
    }
    connection.commit();
  }

  @Override
  public Client client(Connection connection) throws SQLException {
    PreparedStatement update =
        connection.prepareStatement("UPDATE counters SET hits = hits + 1 WHERE id = ?");
    return number -> {
      update.setInt(1, counterOf(number));
      if (update.executeUpdate() != 1) {
        throw new SQLException("counter " + counterOf(number) + " is missing");
      }
      connection.commit();
      return true;
    };
  }

  @Override
  public List<String> audit(Connection connection, BitSet acknowledged, int mostInDoubt)
      throws SQLException {
    var expected = new long[rows];
    acknowledged.stream().forEach(number -> expected[counterOf(number)]++);
    var missing = new BitSet();
    missing.set(0, rows);
    var low = new BitSet();
    var high = new BitSet();
    long surplus = 0;
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT id, hits FROM counters")) {
      while (row.next()) {
        int id = row.getInt(1);
        long difference = row.getLong(2) - expected[id];
        missing.clear(id);
        low.set(id, difference < 0);
        high.set(id, difference > 0);
        surplus += Math.max(difference, 0);
      }
    }
    connection.commit();
    var problems = new Problems();
    problems.report("counters are missing", missing);
    problems.report("counters have lost acknowledged commits", low);
    if (surplus > mostInDoubt) {
      problems.report("counters have hits that were never acknowledged", high);
    }
    return problems.list();
  }

  private int counterOf(int number) {
    return new SplittableRandom(number).nextInt(rows);
  }
}
