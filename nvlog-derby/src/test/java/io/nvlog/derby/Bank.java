package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongConsumer;

/**
 * Concurrent transfers between accounts, some rolled back in whole or in part. Each leaves a row,
 * so the balances can be worked out again and a half-applied transfer shows.
 */
final class Bank {
  private static final int ACCOUNTS = 200;
  private static final int TELLERS = 4;

  private final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
  private final Collection<Exception> failures = new ConcurrentLinkedQueue<>();
  private final List<Thread> tellers = new ArrayList<>();
  private volatile boolean closing;

  private Bank() {}

  /** Small log files and frequent checkpoints put both inside every run. */
  static void createTables(Sql sql) throws SQLException {
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.logSwitchInterval", "100000");
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.checkpointInterval", "300000");
    sql.run("CREATE TABLE ACCOUNT (ID INT PRIMARY KEY, BALANCE BIGINT, NOTES CHAR(250))");
    sql.run("CREATE INDEX BY_BALANCE ON ACCOUNT (BALANCE)");
    sql.run(
        "CREATE TABLE TRANSFER (ID BIGINT PRIMARY KEY, PAYER INT, PAYEE INT, AMOUNT INT,"
            + " MEMO VARCHAR(9000))");
    sql.begin();
    for (int id = 0; id < ACCOUNTS; id++) {
      sql.run("INSERT INTO ACCOUNT VALUES (?, 0, '')", id);
    }
    sql.commit();
  }

  /** Starts the tellers. Each round of one database needs a number of its own. */
  static Bank open(String url, int round, LongConsumer onCommit) throws SQLException {
    var bank = new Bank();
    for (int teller = 0; teller < TELLERS; teller++) {
      Connection connection = DriverManager.getConnection(url);
      long firstId = ((long) round * TELLERS + teller) << 32;
      bank.tellers.add(
          Thread.ofPlatform().daemon().unstarted(() -> bank.work(connection, firstId, onCommit)));
    }
    bank.tellers.forEach(Thread::start);
    return bank;
  }

  static Bank open(Database database, int round) throws SQLException {
    return open(database.url(), round, _ -> {});
  }

  /** Checks the books, and returns the transfers in them. */
  static Set<Long> audit(Sql sql, Collection<Long> acknowledged) throws SQLException {
    Set<Long> transfers = new HashSet<>(sql.numbers("SELECT ID FROM TRANSFER"));
    assertThat(acknowledged.stream().filter(id -> !transfers.contains(id)))
        .as("lost commits")
        .isEmpty();
    assertThat(transfers.stream().filter(id -> id < 0)).as("rolled back, yet there").isEmpty();
    assertThat(sql.number("SELECT COUNT(*) FROM ACCOUNT")).isEqualTo(ACCOUNTS);
    assertThat(sql.number("SELECT SUM(BALANCE) FROM ACCOUNT")).isZero();
    assertThat(
            sql.numbers(
                """
                SELECT ID FROM (SELECT ID, BALANCE FROM ACCOUNT
                    UNION ALL SELECT PAYER, AMOUNT FROM TRANSFER
                    UNION ALL SELECT PAYEE, -AMOUNT FROM TRANSFER) E (ID, AMOUNT)
                GROUP BY ID HAVING SUM(AMOUNT) <> 0
                """))
        .as("accounts that differ from their transfers")
        .isEmpty();
    sql.assertConsistent();
    return transfers;
  }

  /** Returns the transfers whose commit has returned so far. */
  Set<Long> acknowledged() {
    return Set.copyOf(acknowledged);
  }

  /** Waits for so many more commits, or for every teller to have failed. */
  Bank awaitCommits(int count) throws InterruptedException {
    int target = acknowledged.size() + count;
    while (acknowledged.size() < target && tellers.stream().anyMatch(Thread::isAlive)) {
      Thread.sleep(1);
    }
    return this;
  }

  /** Stops the tellers, none of which may have failed, and returns their commits. */
  Set<Long> close() throws InterruptedException {
    closing = true;
    assertThat(awaitFailures()).isEmpty();
    return acknowledged();
  }

  Collection<Exception> awaitFailures() throws InterruptedException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(4));
    for (Thread teller : tellers) {
      while (!teller.join(Duration.ofSeconds(2)) && !isStranded(teller)) {
        if (Instant.now().isAfter(deadline)) {
          var stuck = new AssertionError("a teller is stuck here");
          stuck.setStackTrace(teller.getStackTrace());
          throw stuck;
        }
      }
    }
    return failures;
  }

  /**
   * If a log fails in the middle of a B-tree's split or purge, Derby never lets go of those pages,
   * and a thread that wants one waits through the shutdown and every interrupt.
   */
  private boolean isStranded(Thread teller) {
    return !failures.isEmpty()
        && Arrays.stream(teller.getStackTrace())
            .anyMatch(frame -> frame.toString().contains("BasePage.setExclusive("));
  }

  private void work(Connection connection, long firstId, LongConsumer onCommit) {
    var random = new Random(firstId);
    try {
      connection.setAutoCommit(false);
      PreparedStatement update =
          connection.prepareStatement("UPDATE ACCOUNT SET BALANCE = BALANCE + ? WHERE ID = ?");
      PreparedStatement insert =
          connection.prepareStatement("INSERT INTO TRANSFER VALUES (?, ?, ?, ?, ?)");
      for (long id = firstId + 1; !closing; id++) {
        int payer = random.nextInt(ACCOUNTS - 1);
        var transfer = new Transfer(update, insert, payer, random.nextInt(payer + 1, ACCOUNTS));
        int dice = random.nextInt(10);
        transfer.make(dice == 0 ? -id : id, random);
        if (dice == 0) {
          connection.rollback();
          continue;
        }
        if (dice == 1) {
          Savepoint savepoint = connection.setSavepoint();
          transfer.make(-id, random);
          connection.rollback(savepoint);
        }
        connection.commit();
        acknowledged.add(id);
        onCommit.accept(id);
      }
      connection.close();
    } catch (SQLException | RuntimeException e) { // the latter from a store that has failed
      failures.add(e);
      closing = true;
    }
  }

  /** The payer has the lower number and is locked first, so tellers never deadlock. */
  private record Transfer(
      PreparedStatement update, PreparedStatement insert, int payer, int payee) {
    void make(long id, Random random) throws SQLException {
      int amount = random.nextInt(-1000, 1000);
      add(payer, -amount);
      add(payee, amount);
      insert.setLong(1, id);
      insert.setInt(2, payer);
      insert.setInt(3, payee);
      insert.setInt(4, amount);
      insert.setString(5, "m".repeat(random.nextInt(random.nextInt(30) == 0 ? 9000 : 60)));
      insert.executeUpdate();
    }

    private void add(int account, int amount) throws SQLException {
      update.setInt(1, amount);
      update.setInt(2, account);
      update.executeUpdate();
    }
  }
}
