package io.nvlog.derby;

import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nvlog.derby.WatchedStorage.Operation;
import io.nvlog.derby.internal.database.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DrainFailureTest extends DerbyTest {
  @Test
  void failureAtAnyStepOfABootLosesNothing() throws Exception {
    var stepsLeft = new AtomicInteger();
    failWhen(_ -> stepsLeft.decrementAndGet() == 0);
    Sql sql = db.create(PAGE_CACHE, Database.SMALL_RING, Database.NO_DRAIN).createT();

    int step = 0;
    for (boolean failed = true; failed; ) {
      sql.begin().insert(++step);
      db.logFactory().startNewLogFile(); // so that recovery is lost without its checkpoint
      sql.commit();
      db.crash();
      stepsLeft.set(step);
      try {
        db.onNvlog();
        failed = false;
      } catch (SQLException e) {
        assertThat((Throwable) e).hasStackTraceContaining("Input/output error");
      }
      stepsLeft.set(0);
      sql = db.onNvlog();
      assertThat(sql.number("SELECT COUNT(*) FROM T")).isEqualTo(step);
    }
    assertThat(step).isGreaterThan(20);
  }

  @Test
  void failureThatDerbysDaemonMeetsFirstStopsTheDatabaseToo() throws Exception {
    failWhen(_ -> Thread.currentThread().getName().equals("derby.rawStoreDaemon"));
    Sql sql = db.create(PAGE_CACHE, Database.NO_DRAIN).createT().insert(1);

    RawStore.checkpointInDaemon(db);
    while (db.isBooted()) {
      Thread.sleep(1); // no connection has done anything since
    }
    db.stopIfBooted();

    assertThatThrownBy(() -> sql.insert(2)).isInstanceOf(SQLException.class);
    Storage.current = new Storage();
    db.onNvlog().assertT(1);
  }

  @Test
  void failureUnderARollbackStopsThatDatabaseAndNoOther() throws Exception {
    var armed = new AtomicBoolean();
    failWhen(_ -> armed.getAndSet(false));
    Sql neighbour = database("neighbour").onStock("create=true").createT();
    Sql sql = db.create(PAGE_CACHE, Database.NO_DRAIN).createT().insert(1).begin().insert(2);

    armed.set(true);
    assertThatThrownBy(sql::rollback).hasStackTraceContaining("Input/output error");

    assertThat(db.isBooted()).isFalse();
    neighbour.insert(7).assertT(7);
    db.onNvlog().assertT(1);
  }

  @Test
  void failureUnderAStatementsUndoStopsTheDatabaseAtTheNextConnection() throws Exception {
    var armed = new AtomicBoolean();
    failWhen(_ -> armed.getAndSet(false));
    Sql sql = db.create(PAGE_CACHE, Database.NO_DRAIN).createT().insert(1).begin().insert(2);

    armed.set(true);
    assertThatThrownBy(() -> sql.run("INSERT INTO T VALUES 3, 4, 1"))
        .hasFieldOrPropertyWithValue("SQLState", "23505");

    assertThat(sql.connection().isClosed()).isTrue();
    assertThatThrownBy(db::onNvlog)
        .hasFieldOrPropertyWithValue("SQLState", "08006")
        .hasStackTraceContaining("Input/output error");
    db.onNvlog().assertT(1);
  }

  @Test
  void logFileThatCannotBeDeletedKeepsNoLaterOne() throws Exception {
    Sql sql = db.create(PAGE_CACHE).createT();
    for (int n = 0; n < 4; n++) {
      db.logFactory().startNewLogFile();
      sql.insert(n);
    }
    long oldest = db.logFiles().first();
    Path stuck = db.logFolder().resolve("log" + oldest + ".dat");
    Files.delete(stuck);
    Files.createDirectories(stuck.resolve("not even root can delete a full folder"));

    sql.call("CHECKPOINT_DATABASE");

    assertThat(db.logFiles()).containsExactly(oldest, db.logFiles().last());
    assertThat(nvlogMessages()).anyMatch(line -> line.contains(stuck.toString()));
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN", "WRITE", "SYNC", "SYNC_FOLDER"})
  void oneFailureStopsTheDatabaseAndLosesNoCommit(Operation failing) throws Exception {
    var armed = new AtomicBoolean();
    failWhen(operation -> operation == failing && armed.getAndSet(false));
    Sql sql = db.create(PAGE_CACHE, Database.SMALL_RING, "nvlogDrainLag=8ms");
    sql.run("CREATE TABLE W (N INT, V VARCHAR(3000))");
    armed.set(true);

    List<Long> acknowledged = new ArrayList<>();
    SQLException failure =
        catchThrowableOfType(
            SQLException.class,
            () -> {
              for (long n = 0; ; n++) {
                sql.run("INSERT INTO W VALUES (?, ?)", n, "w".repeat(3000));
                acknowledged.add(n);
              }
            });

    assertThat(failure.getSQLState()).as("%s", failure).startsWith("XSLA");
    assertThat((Throwable) failure).hasStackTraceContaining("Input/output error");
    assertThat(db.isBooted()).isFalse();
    assertThat(db.isGuarded()).isTrue();
    assertThat(db.onNvlog().assertConsistent().numbers("SELECT N FROM W"))
        .containsAll(acknowledged)
        .hasSizeLessThanOrEqualTo(acknowledged.size() + 1);
  }

  private static void failWhen(Predicate<Operation> fails) {
    Storage.current =
        new WatchedStorage() {
          @Override
          void before(Operation operation, Path file) throws IOException {
            if (fails.test(operation)) {
              throw new IOException("Input/output error");
            }
          }
        };
  }
}
