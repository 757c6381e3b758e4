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

/**
 * {@code kill -9} under load and during recovery. {@code -Dnvlog.killRounds} sets the rounds for
 * each medium.
 */
@Homes.OnDisk
class KillTest extends DerbyTest {
  private static final int ROUNDS = Integer.getInteger("nvlog.killRounds", 2);
  private static final long SEED = Long.getLong("nvlog.seed", 1);

  /** A boot after a crash does at least this many things to the log files and the mark. */
  private static final int STEPS_OF_A_BOOT = 16;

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
      if (round % 3 == 0) {
        killDuringRecovery(random);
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

  /** The child stops at a step of its boot, so the kill comes there or at a moment before it. */
  private void killDuringRecovery(Random random) throws Exception {
    String lastStep = "-D%s=%d".formatted(BankMain.LAST_STEP, 1 + random.nextInt(STEPS_OF_A_BOOT));
    try (Child child = BankMain.start(db, 0, List.of(lastStep)).await(1, BankMain.RECOVERING)) {
      Thread.sleep(random.nextInt(300));
      assertThat(child.kill()).containsExactly(BankMain.RECOVERING);
    }
  }
}
