package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Most applications exit without shutting Derby down. That must not count as a crash. */
class ExitTest extends DerbyTest {
  private static final int ROWS = 5000;

  @Test
  void afterAnExitNoCommitIsOnlyInTheRing() throws Exception {
    Database late = database("late");
    Bank.createTables(db.create(PAGE_CACHE, NO_DRAIN, "nvlogCapacity=16m").createT());
    late.create(PAGE_CACHE, NO_DRAIN).createT();
    db.shutDown();
    late.shutDown();

    List<Long> acknowledged;
    try (Child child = Child.start(home, List.of(), Application.class, db.url(), late.url())) {
      acknowledged = BankMain.commitsIn(child.awaitExit());
    }
    Database copy = database("copy");
    Folders.copy(db.folder(), copy.folder());

    assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(100);
    assertWhole(copy.onNvlog(copy.ringAttribute()), acknowledged);
    assertWhole(afterAReboot(db), acknowledged);
    afterAReboot(late).assertT(1);
  }

  private static Sql afterAReboot(Database database) throws Exception {
    database.dropUnsyncedLog();
    Files.delete(database.ring());
    return database.onNvlog();
  }

  private static void assertWhole(Sql sql, List<Long> acknowledged) throws SQLException {
    assertThat(sql.warnings()).isEmpty();
    assertThat(sql.number("SELECT COUNT(*) FROM T")).isEqualTo(ROWS + 1);
    Bank.audit(sql, acknowledged);
  }

  /** Returns from {@code main} while daemon threads commit, and commits in a shutdown hook too. */
  static final class Application {
    private Application() {}

    static void main(String[] urls) throws SQLException {
      var sql = new Sql(DriverManager.getConnection(urls[0]));
      for (int n = 0; n < ROWS; n++) {
        sql.insert(n);
      }
      Bank bank = Bank.open(urls[0], 0, id -> System.out.println(BankMain.COMMITTED + id));
      Runtime.getRuntime().addShutdownHook(new Thread(() -> onExit(bank, sql, urls[1])));
    }

    private static void onExit(Bank bank, Sql sql, String notYetBooted) {
      try {
        bank.awaitCommits(100);
        sql.insert(ROWS);
        new Sql(DriverManager.getConnection(notYetBooted)).insert(1);
      } catch (SQLException | InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }
}
