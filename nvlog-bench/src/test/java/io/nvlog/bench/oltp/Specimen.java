package io.nvlog.bench.oltp;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;

/** A small database in memory, with a record of what it has acknowledged. */
public final class Specimen implements AutoCloseable {
  private final Workload workload;
  private final Connection connection;
  private final BitSet acknowledged = new BitSet();
  private int next;

  public Specimen(Workload workload) throws SQLException {
    this.workload = workload;
    connection =
        DriverManager.getConnection("jdbc:derby:memory:" + UUID.randomUUID() + ";create=true");
    connection.setAutoCommit(false);
    workload.load(connection);
  }

  /** Runs the next transactions, in a mix of the same workload. */
  public void run(Workload mix, int transactions) throws SQLException {
    Workload.Client client = mix.client(connection);
    for (int end = next + transactions; next < end; next++) {
      acknowledged.set(next, client.execute(next));
    }
  }

  public Connection connection() {
    return connection;
  }

  public int nextNumber() {
    return next;
  }

  public BitSet acknowledged() {
    return (BitSet) acknowledged.clone();
  }

  /** Audits the database with some damage, which is then undone. */
  public List<String> auditAfter(String damage) throws SQLException {
    try {
      Sql.runScript(connection, damage);
      return workload.audit(connection, acknowledged);
    } finally {
      connection.rollback();
    }
  }

  /** Audits it as if a transaction's acknowledgement had been the opposite of what it was. */
  public List<String> auditFlipping(int number) throws SQLException {
    BitSet claimed = acknowledged();
    claimed.flip(number);
    return workload.audit(connection, claimed);
  }

  public int integer(String query) throws SQLException {
    return new Sql(connection, query).one(row -> row.getInt(1));
  }

  @Override
  public void close() throws SQLException {
    connection.rollback();
    connection.close();
  }
}
