package io.nvlog.bench.oltp.tpcb;

import io.nvlog.bench.oltp.Problems;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;

/**
 * One check of a bank. The history must hold each acknowledged transfer once, as it was made, and
 * every single balance must be the sum of its transfers in the history.
 */
final class Audit {
  private final TpcB scale;
  private final long[] accounts;
  private final long[] tellers;
  private final long[] branches;
  private final BitSet recorded = new BitSet();
  private final Problems problems = new Problems();

  Audit(TpcB scale) {
    this.scale = scale;
    accounts = new long[scale.accounts()];
    tellers = new long[scale.tellers()];
    branches = new long[scale.branches()];
  }

  List<String> run(Connection connection, BitSet acknowledged, int mostInDoubt)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      readHistory(statement);
      problems.report("acknowledged commits are lost", Problems.minus(acknowledged, recorded));
      BitSet unacknowledged = Problems.minus(recorded, acknowledged);
      if (unacknowledged.cardinality() > mostInDoubt) {
        problems.report("transfers were never acknowledged", unacknowledged);
      }
      checkBalances(statement, "accounts", accounts);
      checkBalances(statement, "tellers", tellers);
      checkBalances(statement, "branches", branches);
    }
    return problems.list();
  }

  private void readHistory(Statement statement) throws SQLException {
    var repeated = new BitSet();
    var altered = new BitSet();
    try (ResultSet row =
        statement.executeQuery("SELECT number, account, teller, branch, delta FROM history")) {
      while (row.next()) {
        int number = row.getInt(1);
        Transfer made = Transfer.numbered(number, scale);
        if (!made.equals(
            new Transfer(row.getInt(2), row.getInt(3), row.getInt(4), row.getInt(5)))) {
          altered.set(number);
        }
        if (recorded.get(number)) {
          repeated.set(number);
        }
        recorded.set(number);
        accounts[made.account()] += made.delta();
        tellers[made.teller()] += made.delta();
        branches[made.branch()] += made.delta();
      }
    }
    problems.report("transfers are in the history more than once", repeated);
    problems.report("transfers are altered in the history", altered);
  }

  private void checkBalances(Statement statement, String table, long[] expected)
      throws SQLException {
    var missing = new BitSet();
    missing.set(0, expected.length);
    var wrong = new BitSet();
    try (ResultSet row = statement.executeQuery("SELECT id, balance FROM " + table)) {
      while (row.next()) {
        int id = row.getInt(1);
        if (!missing.get(id) || row.getLong(2) != expected[id]) {
          wrong.set(id);
        }
        missing.clear(id);
      }
    }
    problems.report(table + " are missing", missing);
    problems.report(table + " have a wrong balance", wrong);
  }
}
