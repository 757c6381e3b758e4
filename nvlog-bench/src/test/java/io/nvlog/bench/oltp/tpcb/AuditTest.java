package io.nvlog.bench.oltp.tpcb;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.oltp.Workload;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class AuditTest {
  private static final int TRANSFERS = 20;

  private final TpcB bank = new TpcB(2, 10);
  private final BitSet acknowledged = new BitSet();
  private Connection connection;
  private Workload.Client client;

  @BeforeEach
  void runSomeTransfers() throws SQLException {
    connection =
        DriverManager.getConnection("jdbc:derby:memory:" + UUID.randomUUID() + ";create=true");
    connection.setAutoCommit(false);
    bank.load(connection);
    client = bank.client(connection);
    for (int number = 0; number < TRANSFERS; number++) {
      client.execute(number);
      acknowledged.set(number);
    }
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void anIntactBankPasses() throws SQLException {
    assertThat(audit(0)).isEmpty();
  }

  @Test
  void aCommitThatIsLostWholeFailsThoughTheBalancesAgree() throws SQLException {
    acknowledged.set(TRANSFERS);
    assertThat(audit(4)).containsExactly("acknowledged commits are lost: 1, from number 20");
  }

  @Test
  void aLostCommitIsNotMadeUpForByOneInDoubt() throws SQLException {
    acknowledged.set(TRANSFERS);
    client.execute(TRANSFERS + 1);
    assertThat(audit(4)).containsExactly("acknowledged commits are lost: 1, from number 20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"accounts", "tellers", "branches"})
  void aWrongBalanceFails(String table) throws SQLException {
    execute("UPDATE " + table + " SET balance = balance + 1 WHERE id = 1");
    assertThat(audit(0)).containsExactly(table + " have a wrong balance: 1, from number 1");
  }

  @Test
  void wrongBalancesThatCancelOutFail() throws SQLException {
    execute("UPDATE accounts SET balance = balance + 5 WHERE id = 3");
    execute("UPDATE accounts SET balance = balance - 5 WHERE id = 4");
    assertThat(audit(0)).containsExactly("accounts have a wrong balance: 2, from number 3");
  }

  @Test
  void aMissingAccountFails() throws SQLException {
    execute("DELETE FROM accounts WHERE id = 7");
    assertThat(audit(0)).containsExactly("accounts are missing: 1, from number 7");
  }

  @Test
  void anAlteredHistoryRowFails() throws SQLException {
    execute("UPDATE history SET delta = delta + 1 WHERE number = 5");
    assertThat(audit(0)).containsExactly("transfers are altered in the history: 1, from number 5");
  }

  @Test
  void aTransferThatIsAppliedTwiceFails() throws SQLException {
    client.execute(5);
    assertThat(audit(0))
        .containsExactly("transfers are in the history more than once: 1, from number 5");
  }

  @Test
  void onlyAsManyUnacknowledgedCommitsPassAsCanBeInDoubt() throws SQLException {
    acknowledged.clear(TRANSFERS - 2, TRANSFERS);
    assertThat(audit(2)).isEmpty();
    assertThat(audit(1)).containsExactly("transfers were never acknowledged: 2, from number 18");
  }

  private List<String> audit(int mostInDoubt) throws SQLException {
    return bank.audit(connection, acknowledged, mostInDoubt);
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    connection.commit();
  }
}
