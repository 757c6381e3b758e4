package io.nvlog.bench.oltp.tpcb;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.oltp.Specimen;
import java.sql.SQLException;
import java.util.BitSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class AuditTest {
  private static final int TRANSFERS = 20;
  private static final TpcB BANK = new TpcB(2, 10);
  private static Specimen database;

  @BeforeAll
  static void runSomeTransfers() throws SQLException {
    database = new Specimen(BANK);
    database.run(BANK, TRANSFERS);
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  @Test
  void anIntactBankPasses() throws SQLException {
    assertThat(database.auditAfter("")).isEmpty();
  }

  @Test
  void aCommitThatIsLostWholeFailsThoughTheBalancesAgree() throws SQLException {
    assertThat(database.auditFlipping(TRANSFERS))
        .containsExactly("acknowledged commits are lost: 1, from number 20");
  }

  @Test
  void aLostCommitIsNotMadeUpForByOneInDoubt() throws SQLException {
    BitSet acknowledged = database.acknowledged();
    acknowledged.flip(TRANSFERS - 1, TRANSFERS + 1);
    assertThat(BANK.audit(database.connection(), acknowledged, 4))
        .containsExactly("acknowledged commits are lost: 1, from number 20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"accounts", "tellers", "branches"})
  void aWrongBalanceFails(String table) throws SQLException {
    assertThat(database.auditAfter("UPDATE " + table + " SET balance = balance + 1 WHERE id = 1"))
        .containsExactly(table + " have a wrong balance: 1, from number 1");
  }

  @Test
  void wrongBalancesThatCancelOutFail() throws SQLException {
    String damage =
        """
        UPDATE accounts SET balance = balance + 5 WHERE id = 3;
        UPDATE accounts SET balance = balance - 5 WHERE id = 4;
        """;
    assertThat(database.auditAfter(damage))
        .containsExactly("accounts have a wrong balance: 2, from number 3");
  }

  @Test
  void aMissingAccountFails() throws SQLException {
    assertThat(database.auditAfter("DELETE FROM accounts WHERE id = 7"))
        .containsExactly("accounts are missing: 1, from number 7");
  }

  @Test
  void anAlteredHistoryRowFails() throws SQLException {
    assertThat(database.auditAfter("UPDATE history SET delta = delta + 1 WHERE number = 5"))
        .containsExactly("transfers are altered in the history: 1, from number 5");
  }

  @Test
  void aTransferThatIsAppliedTwiceFails() throws SQLException {
    try (var twice = new Specimen(BANK)) {
      twice.run(BANK, TRANSFERS);
      BANK.client(twice.connection()).execute(5);
      assertThat(twice.auditAfter(""))
          .containsExactly("transfers are in the history more than once: 1, from number 5");
    }
  }

  @Test
  void onlyAsManyUnacknowledgedCommitsPassAsCanBeInDoubt() throws SQLException {
    BitSet acknowledged = database.acknowledged();
    acknowledged.clear(TRANSFERS - 2, TRANSFERS);
    assertThat(BANK.audit(database.connection(), acknowledged, 2)).isEmpty();
    assertThat(BANK.audit(database.connection(), acknowledged, 1))
        .containsExactly("transfers were never acknowledged: 2, from number 18");
  }
}
