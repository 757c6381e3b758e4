package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code kill -9} under load. {@code -Dnvlog.killRounds} sets the rounds for each medium. */
@Homes.OnDisk
class KillTest extends DerbyTest {
  private static final int ROUNDS = Integer.getInteger("nvlog.killRounds", 2);
  private static final long SEED = Long.getLong("nvlog.seed", 1);

  @ParameterizedTest
  @EnumSource(names = {"EMULATED_PMEM", "PAGE_CACHE", "FILE"})
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void killedBankLosesNoCommitAndKeepsNoRollback(Medium medium) throws Exception {
    assumeAvailable(medium);
    Bank.createTables(db.create("nvlogMedium=" + medium, Database.SMALL_RING));
    db.shutDown();
    var random = new Random(SEED * 31 + medium.ordinal());
    Set<Long> acknowledged = new HashSet<>();

    for (int round = 0; round < ROUNDS; round++) {
      // A small cache writes pages of open transactions; a long lag leaves more to the ring.
      List<String> options = new ArrayList<>();
      options.add("-Dderby.storage.pageCacheSize=" + (random.nextBoolean() ? 40 : 1000));
      String lag = "nvlogDrainLag=" + (random.nextBoolean() ? "20ms" : "60s");
      try (Child child = BankMain.start(db, round, options, lag)) {
        child.await(1 + random.nextInt(1500), BankMain.COMMITTED);
        acknowledged.addAll(BankMain.commitsIn(child.kill()));
      }
      assertThat(db.isGuarded()).isTrue();
      if (round % 5 == 4) {
        killDuringRecovery(random, acknowledged, ROUNDS + round);
      }
      // Every other crash is left for the next child to recover.
      if (round % 2 == 1 || round == ROUNDS - 1) {
        acknowledged = Bank.audit(db.onNvlog(), acknowledged);
        assertThat(db.status().medium()).isEqualTo(medium);
        db.shutDown();
      }
    }
    System.out.printf("%s: %d kills, %d commits kept%n", medium, ROUNDS, acknowledged.size());
  }

  /** The pause only picks the moment; the outcome must be the same for any. */
  private void killDuringRecovery(Random random, Set<Long> acknowledged, int round)
      throws Exception {
    try (Child child = BankMain.start(db, round, List.of()).await(1, "booting")) {
      Thread.sleep(200 + random.nextInt(700));
      acknowledged.addAll(BankMain.commitsIn(child.kill()));
    }
  }
}
