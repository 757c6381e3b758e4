package io.nvlog.bench.oltp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.bench.oltp.singlerow.SingleRow;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DriverTest {
  @TempDir static Path folder;
  private static Database database;

  @BeforeAll
  static void load() throws SQLException {
    Database.configureEngine(folder.resolve("derby.log"));
    database = Database.load(folder.resolve("db"), new SingleRow(2));
  }

  @AfterAll
  static void shutDown() throws SQLException {
    database.shutDown();
  }

  private final Driver driver = new Driver(database, 0);

  @Test
  void aDeadlockIsCountedAndItsVictimRunsAgain() throws Exception {
    var bothHoldARow = new Phaser(2);
    ClientFactory crossing =
        connection -> {
          var hit = new Sql(connection, "UPDATE counters SET hits = hits + 1 WHERE id = ?");
          return number -> {
            hit.changeOne(number);
            if (bothHoldARow.getPhase() == 0) {
              bothHoldARow.arriveAndAwaitAdvance();
            }
            hit.changeOne(1 - number);
            connection.commit();
            return true;
          };
        };
    Turn turn = driver.run(crossing, 2, () -> false, Thread::new, _ -> {});

    assertThat(turn.deadlocks()).isPositive();
    assertThat(turn.latencyNanos().getTotalCount()).isEqualTo(2);
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(true);
      assertThat(new Sql(connection, "SELECT hits FROM counters").all(row -> row.getInt(1)))
          .containsExactly(2, 2);
    }
  }

  @Test
  void lockTimeoutsAreCountedInTheirOwnTurn() throws Exception {
    assertThat(runOnce(failing("40XL1", 3)).lockTimeouts()).isEqualTo(3);
    assertThat(runOnce(failing("40XL1", 0)).lockTimeouts()).isZero();
    assertThat(driver.acknowledged().stream()).containsExactly(0, 1);
  }

  @Test
  void aTransactionThatNeverGetsItsLocksFailsTheRun() {
    assertThatThrownBy(() -> runOnce(failing("40XL1", Driver.MOST_ATTEMPTS)))
        .hasStackTraceContaining("transaction 0 did not get its locks in 20 attempts");
    assertThat(driver.acknowledged().stream()).isEmpty();
  }

  @Test
  void anyOtherErrorFailsTheRunAtOnce() {
    assertThatThrownBy(() -> runOnce(failing("XSLA0", 1))).hasRootCauseMessage("XSLA0");
  }

  @Test
  void aTransactionThatChangedNothingIsCountedButNotAcknowledged() throws Exception {
    assertThat(runOnce(_ -> _ -> false).latencyNanos().getTotalCount()).isEqualTo(1);
    assertThat(driver.acknowledged().stream()).isEmpty();
  }

  private Turn runOnce(ClientFactory clients) throws Exception {
    return driver.run(clients, 1, () -> false, Thread::new, _ -> {});
  }

  private static ClientFactory failing(String state, int times) {
    var left = new AtomicInteger(times);
    return _ ->
        _ -> {
          if (left.getAndDecrement() > 0) {
            throw new SQLException(state, state);
          }
          return true;
        };
  }
}
