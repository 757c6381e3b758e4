package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.sim.Machine;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Cuts the power under the bank, and has Derby recover from what is left of the ring and the
 * drained files. {@code -Dnvlog.powerCuts} sets the cuts for each medium.
 */
class PowerLossTest extends DerbyTest {
  private static final int CUTS = Integer.getInteger("nvlog.powerCuts", 8);
  private static final long SEED = Long.getLong("nvlog.seed", 1);

  private volatile Bank bank;
  private volatile Set<Long> acknowledgedAtCut;

  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE", "PAGE_CACHE"})
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void databaseIsConsistentAndHasWhatItsMediumPromised(Medium medium) throws Exception {
    var random = new Random(SEED * 31 + medium.ordinal());
    Machine machine = Machine.create(Machine.Threads.REAL, random.nextLong());
    PowerSupply power = plugIn(medium == Medium.PMEM ? machine.withDax() : machine);
    Sql sql = db.create("nvlogMedium=" + medium, Database.SMALL_RING);
    Bank.createTables(sql);
    sql.call("CHECKPOINT_DATABASE");
    boolean keepsCommits = db.status().durability() == Durability.POWER_LOSS;
    assertThat(keepsCommits).isEqualTo(medium != Medium.PAGE_CACHE);
    Set<Long> promised = new HashSet<>();

    for (int cut = 0; cut < CUTS; cut++) {
      bank = Bank.open(db, cut).awaitCommits(1 + random.nextInt(100));
      if (random.nextBoolean()) {
        power.cutAtRingStep(1 + random.nextInt(3000));
      } else {
        power.cutAtFileStep(1 + random.nextInt(40));
      }
      bank.awaitFailures();
      assertThat(power.isCut()).isTrue();
      db.stopIfBooted();
      if (keepsCommits) {
        promised.addAll(acknowledgedAtCut);
      }
      power = plugIn(power.restore(random));
      if (random.nextInt(3) == 0) {
        power = cutDuringBoot(power, random);
      }
      // What one recovery has shown, no later cut may take back.
      promised = Bank.audit(bootWithSmallCache(), promised);
    }
    System.out.printf("%s: %d power cuts, %d commits kept%n", medium, CUTS, promised.size());
  }

  private PowerSupply cutDuringBoot(PowerSupply power, Random random) throws Exception {
    power.cutAtFileStep(1 + random.nextInt(20)); // a boot after a crash takes more
    assertThat((Throwable) db.failure()).hasMessageContaining("the power is off");
    return plugIn(power.restore(random));
  }

  private PowerSupply plugIn(Machine machine) {
    var power = new PowerSupply(machine, () -> acknowledgedAtCut = bank.acknowledged());
    Storage.current = power;
    return power;
  }

  private Sql bootWithSmallCache() throws SQLException {
    System.setProperty("derby.storage.pageCacheSize", "40");
    try {
      return db.onNvlog();
    } finally {
      System.clearProperty("derby.storage.pageCacheSize");
    }
  }
}
