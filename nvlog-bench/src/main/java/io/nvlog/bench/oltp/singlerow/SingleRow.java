package io.nvlog.bench.oltp.singlerow;

import io.nvlog.bench.oltp.Dice;
import io.nvlog.bench.oltp.Problems;
import io.nvlog.bench.oltp.Sql;
import io.nvlog.bench.oltp.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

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
    Sql.runScript(connection, "CREATE TABLE counters (id INT NOT NULL, hits BIGINT);");
    Sql insert = Sql.insert(connection, "counters", 2);
    for (int id = 0; id < rows; id++) {
      insert.changeOne(id, 0);
    }
    Sql.runScript(connection, "ALTER TABLE counters ADD PRIMARY KEY (id);");
    connection.commit();
  }

  @Override
  public Client client(Connection connection) throws SQLException {
    var hit = new Sql(connection, "UPDATE counters SET hits = hits + 1 WHERE id = ?");
    return number -> {
      hit.changeOne(counterOf(number));
      connection.commit();
      return true;
    };
  }

  @Override
  public List<String> audit(Connection connection, BitSet acknowledged) throws SQLException {
    var expected = new long[rows];
    acknowledged.stream().forEach(number -> expected[counterOf(number)]++);
    var missing = new BitSet();
    missing.set(0, rows);
    var low = new BitSet();
    var high = new BitSet();
    Sql.scan(
        connection,
        "SELECT id, hits FROM counters",
        row -> {
          int id = row.getInt(1);
          missing.clear(id);
          low.set(id, row.getLong(2) < expected[id]);
          high.set(id, row.getLong(2) > expected[id]);
        });
    var problems = new Problems();
    problems.report("counters are missing", missing);
    problems.report("counters have lost acknowledged commits", low);
    problems.report("counters have hits that were never acknowledged", high);
    return problems.list();
  }

  private int counterOf(int number) {
    return new Dice(number).between(0, rows - 1);
  }
}
