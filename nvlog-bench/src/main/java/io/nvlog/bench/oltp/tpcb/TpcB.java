package io.nvlog.bench.oltp.tpcb;

import io.nvlog.bench.oltp.Workload;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;

/**
 * A bank, derived from TPC-B: the same tables, row sizes and transaction, but the size of the
 * database is chosen, and does not grow with the throughput. A history row also holds its
 * transaction's number.
 */
public record TpcB(int branches, int accountsPerBranch) implements Workload {
  /** How many accounts a branch has in TPC-B. */
  public static final int STANDARD_ACCOUNTS_PER_BRANCH = 100_000;

  static final int TELLERS_PER_BRANCH = 10;
  private static final int ROWS_PER_COMMIT = 5_000;

  /** Checks the size. */
  public TpcB {
    if (branches < 1
        || accountsPerBranch < 1
        || (long) branches * Math.max(accountsPerBranch, TELLERS_PER_BRANCH) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "%d branches of %d accounts: there must be from 1 to %d accounts in all"
              .formatted(branches, accountsPerBranch, Integer.MAX_VALUE));
    }
  }

  int tellers() {
    return branches * TELLERS_PER_BRANCH;
  }

  int accounts() {
    return branches * accountsPerBranch;
  }

  @Override
  public long estimatedBytes() {
    return 170L * accounts();
  }

  @Override
  public void load(Connection connection) throws SQLException {
    createBalances(connection, "branches", branches, 1);
    createBalances(connection, "tellers", tellers(), TELLERS_PER_BRANCH);
    createBalances(connection, "accounts", accounts(), accountsPerBranch);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE history (number INT, account INT, teller INT, branch INT, delta INT,
                                made TIMESTAMP, filler CHAR(18))\
          """);
    }
    connection.commit();
  }

  @Override
  public Client client(Connection connection) throws SQLException {
    return new Teller(connection, this);
  }

  @Override
  public List<String> audit(Connection connection, BitSet acknowledged) throws SQLException {
    return audit(connection, acknowledged, 0);
  }

  /** Checks a bank after a crash, just before which {@code mostInDoubt} more may have committed. */
  public List<String> audit(Connection connection, BitSet acknowledged, int mostInDoubt)
      throws SQLException {
    return new Audit(this).run(connection, acknowledged, mostInDoubt);
  }

  /** Creates a table of 100-byte rows, each with a balance of 0. */
  private static void createBalances(
      Connection connection, String table, int rows, int rowsPerBranch) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE "
              + table
              + " (id INT NOT NULL, branch INT, balance BIGINT, filler CHAR(84))");
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, 0, '')")) {
        for (int id = 0; id < rows; id++) {
          insert.setInt(1, id);
          insert.setInt(2, id / rowsPerBranch);
          insert.executeUpdate();
          if (id % ROWS_PER_COMMIT == 0) {
            connection.commit();
          }
        }
      }
      statement.execute("ALTER TABLE " + table + " ADD PRIMARY KEY (id)");
    }
  }
}
