package io.nvlog.bench.oltp.tpcb;

import io.nvlog.bench.oltp.Workload;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Runs the transaction: three updates, a read of the new balance, an insert and a commit. */
final class Teller implements Workload.Client {
  private final Connection connection;
  private final TpcB scale;
  private final PreparedStatement updateAccount;
  private final PreparedStatement readBalance;
  private final PreparedStatement insertHistory;
  private final PreparedStatement updateTeller;
  private final PreparedStatement updateBranch;

  Teller(Connection connection, TpcB scale) throws SQLException {
    this.connection = connection;
    this.scale = scale;
    updateAccount = prepareUpdate(connection, "accounts");
    readBalance = connection.prepareStatement("SELECT balance FROM accounts WHERE id = ?");
    insertHistory =
        connection.prepareStatement(
            "INSERT INTO history VALUES (?, ?, ?, ?, ?, CURRENT_TIMESTAMP, '')");
    updateTeller = prepareUpdate(connection, "tellers");
    updateBranch = prepareUpdate(connection, "branches");
  }

  @Override
  public boolean execute(int number) throws SQLException {
    Transfer transfer = Transfer.numbered(number, scale);
    add(updateAccount, transfer.account(), transfer.delta());
    readBalance(transfer.account());
    insertHistory.setInt(1, number);
    insertHistory.setInt(2, transfer.account());
    insertHistory.setInt(3, transfer.teller());
    insertHistory.setInt(4, transfer.branch());
    insertHistory.setInt(5, transfer.delta());
    insertHistory.executeUpdate();
    add(updateTeller, transfer.teller(), transfer.delta());
    add(updateBranch, transfer.branch(), transfer.delta());
    connection.commit();
    return true;
  }

  private void readBalance(int account) throws SQLException {
    readBalance.setInt(1, account);
    try (ResultSet row = readBalance.executeQuery()) {
      if (!row.next()) {
        throw new SQLException("account " + account + " is missing");
      }
      row.getLong(1);
    }
  }

  private static PreparedStatement prepareUpdate(Connection connection, String table)
      throws SQLException {
    return connection.prepareStatement(
        "UPDATE " + table + " SET balance = balance + ? WHERE id = ?");
  }

  private static void add(PreparedStatement update, int id, int delta) throws SQLException {
    update.setLong(1, delta);
    update.setInt(2, id);
    int rows = update.executeUpdate();
    if (rows != 1) {
      throw new SQLException("an update of row " + id + " changed " + rows + " rows");
    }
  }
}
