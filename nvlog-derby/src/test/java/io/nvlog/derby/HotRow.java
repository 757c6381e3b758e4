package io.nvlog.derby;

import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.derby.internal.log.RingLog;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Writers who all add to one counter, and readers who watch in every way that they can. In each
 * transaction a writer also replaces its one row in {@code STEP} with the next, so the counter is
 * the sum of the steps. Both only grow, so whatever anyone is told is a lower bound for ever.
 */
final class HotRow {
  static final String SEEN = "seen";

  private static final int WRITERS = 3;
  private static final int READERS = 2;
  private static final int COUNTER = -1;
  private static final String BUMP = "UPDATE HOT SET N = N + 1 WHERE ID = 1";
  private static final String READ = "SELECT N FROM HOT WHERE ID = 1";
  private static final List<String> QUERIES =
      List.of(
          READ,
          READ + " WITH RR",
          READ + " FOR UPDATE",
          "SELECT MAX(N) FROM HOT",
          "SELECT MAX(N) FROM HOT WITH RR");

  /**
   * Someone was told, in a certain way, that a writer's step or the counter is at least so high.
   */
  record Claim(String how, int subject) {}

  private final Map<Claim, Long> claims = new ConcurrentHashMap<>();
  private final Collection<Exception> failures = new ConcurrentLinkedQueue<>();
  private final List<Thread> threads = new ArrayList<>();
  private final RingLog log;
  private volatile boolean closing;

  @FunctionalInterface
  private interface Round {
    void run() throws SQLException, XAException;
  }

  private HotRow(RingLog log) {
    this.log = log;
  }

  static void createTables(Sql sql) throws SQLException {
    sql.run("CREATE TABLE HOT (ID INT PRIMARY KEY, N INT)").run("INSERT INTO HOT VALUES (1, 0)");
    sql.run(
        "CREATE TABLE STEP (WRITER INT, N INT, FILLER CHAR(200), PRIMARY KEY (WRITER, N, FILLER))");
    for (int writer = 0; writer < WRITERS; writer++) {
      sql.run("INSERT INTO STEP VALUES (?, 0, '')", writer);
    }
  }

  static HotRow start(Database database, Random seeds) throws SQLException {
    var load = new HotRow(database.attachment().onRing().log());
    for (int writer = 0; writer < WRITERS; writer++) {
      load.add(load.new Writer(database, writer, new Random(seeds.nextLong()))::write);
    }
    for (int reader = 0; reader < READERS; reader++) {
      Sql sql = database.onNvlog();
      var random = new Random(seeds.nextLong());
      load.add(() -> load.read(sql, random));
    }
    load.threads.forEach(Thread::start);
    return load;
  }

  /** Rolls back what is in doubt, and returns the claims that the database does not bear out. */
  static List<String> audit(Database database, Map<Claim, Long> claims) throws Exception {
    Sql sql = database.onNvlog();
    XAResource resource = XaBranch.connect(database).getXAResource();
    List<Integer> inDoubt = new ArrayList<>();
    for (Xid branch : resource.recover(TMSTARTRSCAN)) {
      inDoubt.add(branch.getFormatId());
      resource.rollback(branch);
    }
    Map<Integer, Long> values = new HashMap<>();
    for (int writer = 0; writer < WRITERS; writer++) {
      values.put(writer, sql.number("SELECT N FROM STEP WHERE WRITER = ?", writer));
    }
    values.put(COUNTER, sql.number(READ));
    assertThat(sql.number("SELECT COUNT(*) FROM STEP")).isEqualTo(WRITERS);
    assertThat(sql.number("SELECT SUM(N) FROM STEP")).isEqualTo(values.get(COUNTER));
    sql.assertConsistent();

    List<String> broken = new ArrayList<>();
    claims.forEach(
        (claim, least) -> {
          long found = values.get(claim.subject());
          boolean stillPrepared =
              claim.how().equals("prepared") && inDoubt.contains(branchId(claim.subject(), least));
          if (found < least && !stillPrepared) {
            broken.add("%s: %d, but the database has %d".formatted(claim, least, found));
          }
        });
    return broken;
  }

  Map<Claim, Long> claims() {
    return Map.copyOf(claims);
  }

  Collection<Exception> failures() {
    return List.copyOf(failures);
  }

  void stop() throws InterruptedException {
    closing = true;
    for (Thread thread : threads) {
      while (!thread.join(Duration.ofSeconds(2))) {
        // As in Bank: after a failure in mid-split, Derby never lets go of the page.
        if (!failures.isEmpty()
            && Arrays.toString(thread.getStackTrace()).contains("setExclusive(")) {
          break;
        }
      }
    }
  }

  private void add(Round round) {
    Runnable loop =
        () -> {
          try {
            while (!closing) {
              round.run();
            }
          } catch (SQLException | XAException | RuntimeException e) {
            failures.add(e);
          }
        };
    threads.add(Thread.ofPlatform().daemon().unstarted(loop));
  }

  private void claim(String how, int subject, long least) {
    claims.merge(new Claim(how, subject), least, Math::max);
  }

  private void read(Sql sql, Random random) throws SQLException {
    sql.begin();
    int dice = random.nextInt(QUERIES.size() + 3) - QUERIES.size();
    if (dice < 0) {
      String query = QUERIES.get(-dice - 1);
      claim(SEEN + " by " + query, COUNTER, sql.number(query));
    } else if (dice == 0) {
      claim(SEEN + " under its own update", COUNTER, sql.run(BUMP).number(READ) - 1);
    } else if (dice == 1) {
      watchStepGo(sql, random.nextInt(WRITERS));
    } else {
      long known = sql.number(READ);
      sql.commit().begin();
      if (changesNothing(sql, BUMP + " AND N <= ?", known)) {
        sql.commit();
        claimByAbsence("an update that wrote nothing", COUNTER, known + 1);
      }
    }
    sql.begin().rollback();
  }

  private void watchStepGo(Sql sql, int writer) throws SQLException {
    long step = claims.getOrDefault(new Claim("committed", writer), -1L);
    if (step >= 0
        && sql.numbers("SELECT N FROM STEP WHERE WRITER = ? AND N = ?", writer, step).isEmpty()) {
      claimByAbsence("a missing row", writer, step + 1);
    }
  }

  /**
   * When its log has failed, Derby drops the changed pages from its cache and lets running queries
   * go on, which then read old pages from the disk. That can only lower a value, but it can hide
   * any row. The log always stops before the pages go.
   */
  private void claimByAbsence(String what, int subject, long least) {
    if (log.isRunning()) {
      claim(SEEN + " by " + what, subject, least);
    }
  }

  private static boolean changesNothing(Sql sql, String update, long value) throws SQLException {
    try (PreparedStatement statement = sql.connection().prepareStatement(update)) {
      statement.setLong(1, value);
      return statement.executeUpdate() == 0;
    }
  }

  private static int branchId(int writer, long step) {
    return (int) step * WRITERS + writer;
  }

  private final class Writer {
    private final int number;
    private final Random random;
    private final XAResource resource;
    private final Sql sql;
    private long step;

    Writer(Database database, int number, Random random) throws SQLException {
      this.number = number;
      this.random = random;
      XAConnection connection = XaBranch.connect(database);
      resource = connection.getXAResource();
      sql = new Sql(connection.getConnection());
      step = sql.number("SELECT N FROM STEP WHERE WRITER = ?", number);
    }

    void write() throws SQLException, XAException {
      boolean commit = random.nextInt(5) > 0;
      if (random.nextInt(3) == 0) {
        writeInBranch(commit);
      } else {
        writeLocally(commit);
      }
      if (commit) {
        claim("committed", number, ++step);
      }
    }

    private void writeLocally(boolean commit) throws SQLException {
      sql.begin();
      takeStep();
      if (random.nextInt(5) == 0) {
        Savepoint savepoint = sql.connection().setSavepoint();
        sql.run(BUMP).connection().rollback(savepoint);
      }
      if (commit) {
        sql.commit();
      } else {
        sql.rollback();
      }
    }

    private void writeInBranch(boolean commit) throws SQLException, XAException {
      var branch = new XaBranch(branchId(number, step + 1));
      boolean onePhase = random.nextBoolean();
      resource.start(branch, TMNOFLAGS);
      takeStep();
      resource.end(branch, TMSUCCESS);
      if (!onePhase) {
        resource.prepare(branch);
        if (commit) {
          claim("prepared", number, step + 1);
        }
      }
      if (commit) {
        resource.commit(branch, onePhase);
      } else {
        resource.rollback(branch);
      }
    }

    private void takeStep() throws SQLException {
      sql.run(BUMP);
      sql.run("DELETE FROM STEP WHERE WRITER = ? AND N = ? AND FILLER = ''", number, step);
      sql.run("INSERT INTO STEP VALUES (?, ?, '')", number, step + 1);
    }
  }
}
