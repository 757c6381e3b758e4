package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.sim.Machine;
import java.sql.SQLException;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HalfAllocationsTest extends DerbyTest {
  private static final String INSERT_A_PAGE = "INSERT INTO W VALUES ('w')";

  @ParameterizedTest
  @ValueSource(strings = {"", "bootPassword=the-password"})
  void tableGrowsAfterACrashAtEachStepOfAddingAPage(String key) throws Exception {
    var random = new Random(1);
    PowerSupply power = plugIn(Machine.create(Machine.Threads.REAL, 1).withDax());
    String encrypted = "dataEncryption=" + !key.isEmpty();
    Sql sql = db.create(Database.SMALL_RING, Database.NO_DRAIN, encrypted, key);
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.pageSize", "4096");
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.minimumRecordSize", "2500");
    sql.run("CREATE TABLE W (V CHAR(1))").run(INSERT_A_PAGE).call("CHECKPOINT_DATABASE");

    int step = 0;
    for (boolean cut = true; cut; ) {
      long rows = sql.number("SELECT COUNT(*) FROM W");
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

  private static PowerSupply plugIn(Machine machine) {
    var power = new PowerSupply(machine, () -> {});
    Storage.current = power;
    return power;
  }
}
