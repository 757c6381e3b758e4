package io.nvlog.derby;

import static io.nvlog.derby.Database.ACCEPT_LOSS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.internal.drain.RingCopier;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HalfAllocationsTest extends DerbyTest {
  private static final String INSERT_A_PAGE = "INSERT INTO W VALUES ('w')";

  private boolean drainsAtCut;

  @ParameterizedTest
  @CsvSource({
    "'', false",
    "'', true",
    "bootPassword=secret-word, false",
    "bootPassword=secret-word, true"
  })
  void tableGrowsAfterACrashAtEachStepOfAddingAPage(String key, boolean drained) throws Exception {
    drainsAtCut = drained;
    var random = new Random(1);
    PowerSupply power = plugIn(Machine.create(Machine.Threads.REAL, 1).withDax());
    Sql sql = createWithAPageForEachRow(key);

    int step = 0;
    for (boolean cut = true; cut; ) {
      long rows = sql.number("SELECT COUNT(*) FROM W");
      sql.insert(step); // so that there is always something to drain
      power.cutAtRingStep(++step);
      try {
        sql.run(INSERT_A_PAGE);
      } catch (SQLException e) {
        assertThat(power.isCut()).as("%s", e).isTrue();
      }
      cut = power.isCut();
      if (cut) {
        db.crash();
        power = plugIn(power.restore(random));
        sql = db.onNvlog(key).run(INSERT_A_PAGE).run(INSERT_A_PAGE);
        assertThat(sql.number("SELECT COUNT(*) FROM W")).isBetween(rows + 2, rows + 3);
      }
    }
    power.cutAtRingStep(Integer.MAX_VALUE);
    assertThat(step).as("steps, for an allocation and an insert").isGreaterThan(7);
  }

  @Test
  void ringThatReturnsAfterHalfARecoveryWithoutItIsNotAppended() throws Exception {
    Machine machine = Machine.create(Machine.Threads.REAL, 1).withDax();
    PowerSupply withRing = plugIn(machine);
    Sql sql = createWithAPageForEachRow("");
    RingCopier copier = db.attachment().onRing().copier();
    Thread writer = Thread.currentThread();
    sql.insert(0);
    machine.hook(
        step -> {
          boolean own = Thread.currentThread() == writer && step.kind() == Step.Kind.STORE;
          if (own && copier.mark().halfAllocations().isEmpty()) {
            copier.sync(copier.mark().lsn() + 1);
          }
          return Hook.Outcome.PROCEED;
        });
    sql.run(INSERT_A_PAGE);
    machine.hook(null);
    assertThat(copier.mark().halfAllocations()).hasSize(1);
    db.crash();

    Storage.current = failingOnceBlanked();
    assertThat(db.failure(ACCEPT_LOSS).getMessage()).contains("cut short");
    Storage.current = withRing;
    assertThat(db.failure().getSQLState()).isEqualTo("XSLN1");
    sql = db.onNvlog(ACCEPT_LOSS).run(INSERT_A_PAGE).assertConsistent();
    assertThat(sql.number("SELECT COUNT(*) FROM W")).isEqualTo(2);
  }

  /** Real files, among which the simulated ring is missing. The first write cuts the log back. */
  private static Storage failingOnceBlanked() {
    return new WatchedStorage() {
      private int logWrites;

      @Override
      void before(Operation operation, Path file) throws IOException {
        if (!file.endsWith(MarkFile.NAME)) {
          logWrites += operation == Operation.WRITE ? 1 : 0;
        } else if (logWrites > 1) {
          throw new IOException("cut short");
        }
      }
    };
  }

  private Sql createWithAPageForEachRow(String key) throws SQLException {
    String encrypted = "dataEncryption=" + !key.isEmpty();
    Sql sql = db.create(Database.SMALL_RING, Database.NO_DRAIN, encrypted, key).createT();
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.pageSize", "4096");
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.minimumRecordSize", "2500");
    sql.run("CREATE TABLE W (V CHAR(1))").run(INSERT_A_PAGE).call("CHECKPOINT_DATABASE");
    return sql;
  }

  /** Ends the log files at the last whole record. */
  private void drainIfAsked() {
    if (drainsAtCut) {
      RingCopier copier = db.attachment().onRing().copier();
      assertThatNoException().isThrownBy(() -> copier.sync(copier.mark().lsn() + 1));
    }
  }

  private PowerSupply plugIn(Machine machine) {
    var power = new PowerSupply(machine, this::drainIfAsked);
    Storage.current = power;
    return power;
  }
}
