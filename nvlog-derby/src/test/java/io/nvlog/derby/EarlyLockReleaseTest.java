package io.nvlog.derby;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.derby.internal.database.Storage;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Step;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.apache.derby.impl.services.locks.ConcurrentPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds a commit in its sync, and looks at what other transactions can do meanwhile. */
class EarlyLockReleaseTest extends DerbyTest {
  static final String EARLY = "nvlogEarlyLockRelease=true";

  private static final String BUMP = "UPDATE HOT SET N = N + 1 WHERE ID = 1";
  private static final String READ = "SELECT N FROM HOT WHERE ID = 1";
  private static final String FOR_THE_SYNC = "RingLog.commit(";
  private static final String FOR_A_LOCK = "ActiveLock.waitForGrant(";

  private volatile CompletableFuture<Hook.Outcome> sync =
      CompletableFuture.completedFuture(Hook.Outcome.PROCEED);
  private Sql sql;

  /** A call on a thread of its own. */
  private record Call<T>(FutureTask<T> task, Thread thread) {
    static <T> Call<T> start(Callable<T> work) {
      var task = new FutureTask<>(work);
      return new Call<>(task, Thread.ofPlatform().daemon().start(task));
    }

    Call<T> waits(String frame) throws Exception {
      Instant deadline = Instant.now().plusSeconds(60);
      while (Arrays.stream(thread.getStackTrace()).noneMatch(f -> f.toString().contains(frame))) {
        if (task.isDone()) {
          throw new AssertionError("it did not wait in " + frame + "), and gave " + task.get());
        }
        if (Instant.now().isAfter(deadline)) {
          var elsewhere = new AssertionError("it waits here, and not in " + frame + ")");
          elsewhere.setStackTrace(thread.getStackTrace());
          throw elsewhere;
        }
        Thread.sleep(1);
      }
      return this;
    }

    T result() throws Exception {
      return task.get(60, SECONDS);
    }
  }

  @BeforeEach
  void createTables() throws Exception {
    Machine machine = Machine.create(Machine.Threads.REAL, 1);
    Storage.current = new PowerSupply(machine, () -> {});
    machine.hook(step -> step.kind() == Step.Kind.SYNC ? sync.join() : Hook.Outcome.PROCEED);
    sql = db.create("nvlogMedium=file", Database.SMALL_RING, Database.NO_DRAIN, EARLY);
    sql.run("CREATE TABLE HOT (ID INT PRIMARY KEY, N INT)").createT().insert(1);
    sql.run("INSERT INTO HOT VALUES (1, 0), (2, 0)");
  }

  @AfterEach
  void letSyncsThrough() {
    sync.complete(Hook.Outcome.PROCEED);
  }

  @Test
  void updatesOfOneRowGoAheadAndTheirCommitsWait() throws Exception {
    Call<Sql> first = pending(BUMP);
    Sql second = db.onNvlog().begin().run(BUMP);
    Call<Sql> commit = Call.start(second::commit).waits(FOR_THE_SYNC);
    db.onNvlog().begin().run(BUMP);

    assertThat(first.task().isDone() || commit.task().isDone()).isFalse();
    letSyncsThrough();
    first.result();
    commit.result();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        READ,
        READ + " WITH RR",
        READ + " WITH RS",
        READ + " FOR UPDATE",
        READ + " FOR UPDATE WITH RR",
        "SELECT SUM(N) FROM HOT",
        "SELECT SUM(N) FROM HOT WITH RR"
      })
  void queryWaitsForTheCommitThatItWouldShow(String query) throws Exception {
    pending(BUMP);
    Sql reader = db.onNvlog().begin();
    assertThat(afterTheSync(() -> reader.number(query))).isEqualTo(1);
  }

  @Test
  void queryWaitsBeforeItShowsThatARowIsGone() throws Exception {
    pending("DELETE FROM HOT WHERE ID = 1");
    assertThat(afterTheSync(() -> sql.begin().numbers(READ))).isEmpty();
  }

  @Test
  void queryOfOtherRowsDoesNotWait() throws Exception {
    pending(BUMP);
    assertThat(sql.assertT(1).number("SELECT N FROM HOT WHERE ID = 2")).isZero();
  }

  @Test
  void anyQueryWaitsOnceItsTransactionHasBuiltOnTheCommit() throws Exception {
    pending(BUMP);
    sql.begin().run(BUMP).insert(2);
    assertThat(afterTheSync(() -> sql.number("SELECT COUNT(*) FROM T"))).isEqualTo(2);
  }

  @Test
  void updatingStatementWaitsForRowsThatItOnlyReads() throws Exception {
    pending(BUMP);
    afterTheSync(() -> sql.begin().run("INSERT INTO T SELECT N + 1 FROM HOT WHERE ID = 1"));
    sql.assertT(1, 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void transactionThatWroteNothingWaitsAtItsEndForWhatItSaw(boolean commit) throws Exception {
    pending(BUMP);
    try (Statement statement = sql.begin().connection().createStatement()) {
      assertThat(statement.executeUpdate(BUMP + " AND N = 0")).isZero();
    }
    afterTheSync(commit ? sql::commit : sql::rollback);
  }

  @Test
  void duplicateKeyInAutoCommitWaitsForTheRowThatItMet() throws Exception {
    pending("INSERT INTO T VALUES 2");
    assertThatThrownBy(() -> afterTheSync(() -> sql.insert(2)))
        .hasMessageContaining("duplicate key");
  }

  @Test
  void splitDoesNotPurgeRowsWhoseDeletionIsPending() throws Exception {
    sql.run("CREATE TABLE WIDE (K CHAR(250) PRIMARY KEY)");
    for (int i = 0; i < 12; i++) {
      sql.run("INSERT INTO WIDE VALUES ?", "a" + i);
    }
    pending("DELETE FROM WIDE WHERE K IN ('a1', 'a2')"); // Derby never looks for a single one
    Sql filler = db.onNvlog().begin();
    Call<Sql> split =
        Call.start(
            () -> {
              for (int i = 0; i < 10; i++) {
                filler.run("INSERT INTO WIDE VALUES ?", "d" + i);
              }
              return filler;
            });
    split.waits(FOR_THE_SYNC).waits("reclaim_deleted_rows(");
    letSyncsThrough();
    split.result();
  }

  @Test
  void rollbackReleasesEarlyTooAndWaits() throws Exception {
    sql.begin().run(BUMP);
    holdSyncs();
    Call<Sql> rollback = Call.start(sql::rollback).waits(FOR_THE_SYNC);
    Sql next = db.onNvlog().begin().run(BUMP);
    assertThat(afterTheSync(() -> next.number(READ))).isEqualTo(1);
    rollback.result();
  }

  @ParameterizedTest
  @ValueSource(strings = {"LOCK TABLE T IN EXCLUSIVE MODE", "CREATE VIEW V (N) AS VALUES 1"})
  void transactionThatOwnsATableOrTheSchemaKeepsItsLocks(String statement) throws Exception {
    Sql other = db.onNvlog().begin();
    sql.begin().run(BUMP).run(statement);
    holdSyncs();
    Call.start(sql::commit).waits(FOR_THE_SYNC);
    Call<Sql> update = Call.start(() -> other.run(BUMP)).waits(FOR_A_LOCK);
    letSyncsThrough();
    update.result();
  }

  @Test
  void prepareKeepsItsLocksAndWaitsAndTheOutcomeReleasesEarly() throws Exception {
    XAConnection connection = XaBranch.connect(db);
    XAResource resource = connection.getXAResource();
    var branch = new XaBranch(1);
    resource.start(branch, XAResource.TMNOFLAGS);
    new Sql(connection.getConnection()).run(BUMP);
    resource.end(branch, XAResource.TMSUCCESS);
    holdSyncs();
    assertThat(afterTheSync(() -> resource.prepare(branch))).isEqualTo(XAResource.XA_OK);
    Call<Sql> update = Call.start(() -> sql.begin().run(BUMP)).waits(FOR_A_LOCK);

    holdSyncs();
    Call<Boolean> outcome =
        Call.start(
            () -> {
              resource.commit(branch, false);
              return true;
            });
    update.result();
    outcome.waits(FOR_THE_SYNC);
    assertThat(afterTheSync(() -> sql.number(READ))).isEqualTo(2);
    outcome.result();
  }

  @Test
  void readOnlyVoteWaitsForWhatTheBranchSaw() throws Exception {
    XAConnection connection = XaBranch.connect(db);
    XAResource resource = connection.getXAResource();
    var branch = new XaBranch(1);
    pending(BUMP);
    resource.start(branch, XAResource.TMNOFLAGS);
    new Sql(connection.getConnection()).run(BUMP + " AND N = 0");
    resource.end(branch, XAResource.TMSUCCESS);
    assertThat(afterTheSync(() -> resource.prepare(branch))).isEqualTo(XAResource.XA_RDONLY);
  }

  @Test
  void failedSyncReachesTheCommitterAndAllWhoBuiltOnIt() throws Exception {
    Sql reader = db.onNvlog();
    Sql writer = db.onNvlog().begin();
    Call<Sql> first = pending(BUMP);
    sql.begin().run(BUMP + " AND N = 0");
    Call<Sql> wroteNothing = Call.start(sql::commit).waits(FOR_THE_SYNC);
    Call<Sql> second = Call.start(() -> writer.run(BUMP).commit()).waits(FOR_THE_SYNC);
    Call<Long> query = Call.start(() -> reader.number(READ)).waits(FOR_THE_SYNC);

    sync.complete(Hook.Outcome.FAIL);

    for (Call<?> call : List.of(first, wroteNothing, second, query)) {
      assertThatThrownBy(call::result).hasCauseInstanceOf(SQLException.class);
    }
  }

  @Test
  void failedSyncHasTheStateThatItHasWithoutEarlyRelease() throws Exception {
    Call<Sql> commit = pending(BUMP);
    sync.complete(Hook.Outcome.FAIL);
    assertThatThrownBy(commit::result)
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("XSLA0"));
    assertThat(db.isBooted()).isFalse();
  }

  @Test
  void commitUnderAFreezeKeepsItsLocks() throws Exception {
    Sql writer = db.onNvlog();
    Sql reader = db.onNvlog();
    sql.call("FREEZE_DATABASE");
    Call<Sql> commit = Call.start(() -> writer.run(BUMP)).waits(FOR_THE_SYNC);
    Call<Long> query = Call.start(() -> reader.number(READ)).waits(FOR_A_LOCK);
    sql.call("UNFREEZE_DATABASE");
    commit.result();
    assertThat(query.result()).isEqualTo(1);
  }

  @Test
  void scanHoldsTheRowThatItWaitedForOnlyBriefly() throws Exception {
    String last = "UPDATE HOT SET N = N + 1 WHERE ID = 2";
    Connection reader = db.onNvlog().begin().connection();
    sql.begin().run(last);
    Call<ResultSet> scan =
        Call.start(
                () -> {
                  ResultSet rows = reader.createStatement().executeQuery("SELECT N FROM HOT");
                  rows.next(); // fetches both
                  return rows;
                })
            .waits(FOR_A_LOCK);
    Sql next = db.onNvlog().begin();
    Call<Sql> update = Call.start(() -> next.run(last)).waits(FOR_A_LOCK);
    sql.commit();

    update.task().get(30, SECONDS); // though the cursor is still open
    assertThat(scan.result().next()).isTrue();
    assertThat(scan.result().getInt(1)).isEqualTo(1);
  }

  @Test
  void settingIsStoredAndOtherDatabasesGetDerbysOwnLockManager() throws Exception {
    db.shutDown();
    db.onNvlog();
    assertThat(db.lockFactory()).isInstanceOf(NvLockFactory.class);
    db.shutDown();
    int messages = nvlogMessages().size();
    db.onNvlog("nvlogEarlyLockRelease=false"); // the locks boot before this can be authorized
    assertThat(nvlogMessages().stream().skip(messages)).noneMatch(line -> line.contains("early"));
    db.shutDown();
    db.onNvlog();
    assertThat(db.lockFactory()).isInstanceOf(ConcurrentPool.class);

    Database stock = database("stock");
    stock.onStock("create=true");
    assertThat(stock.lockFactory()).isInstanceOf(ConcurrentPool.class);
  }

  private void holdSyncs() {
    sync = new CompletableFuture<>();
  }

  /** Returns once the statement has committed as far as it can without a sync. */
  private Call<Sql> pending(String statement) throws Exception {
    Sql writer = db.onNvlog();
    holdSyncs();
    return Call.start(() -> writer.run(statement)).waits(FOR_THE_SYNC);
  }

  /** Checks that the work waits for the sync, and then lets it. */
  private <T> T afterTheSync(Callable<T> work) throws Exception {
    Call<T> call = Call.start(work).waits(FOR_THE_SYNC);
    letSyncsThrough();
    return call.result();
  }
}
