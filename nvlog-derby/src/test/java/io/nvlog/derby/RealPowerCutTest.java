package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Durability;
import io.nvlog.testing.LoopMount;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Cuts the power of a real file system under the bank, so that Derby's data files lose their
 * unsynced writes too. {@code -Dnvlog.realCuts} sets the cuts for each row.
 */
@Homes.OnDisk
class RealPowerCutTest extends DerbyTest {
  private static final int CUTS = Integer.getInteger("nvlog.realCuts", 1);
  private static final long SEED = Long.getLong("nvlog.seed", 1);

  @ParameterizedTest
  @CsvSource({
    "EXT4, nvlogMedium=file",
    "XFS, nvlogMedium=file;nvlogEarlyLockRelease=true",
    "EXT4, nvlogMedium=page-cache"
  })
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void databaseIsConsistentAndHasWhatItsMediumPromised(LoopMount.Type type, String settings)
      throws Exception {
    try (var disk = LoopMount.create(home, type)) {
      db = database(disk.root().resolve("db"), disk.root().resolve("db.ring"));
      try {
        cutAgainAndAgain(disk, settings);
      } finally {
        db.stopIfBooted();
      }
    }
  }

  private void cutAgainAndAgain(LoopMount disk, String settings) throws Exception {
    Bank.createTables(db.create(Database.SMALL_RING, settings));
    boolean keepsCommits = db.status().durability() == Durability.POWER_LOSS;
    assertThat(keepsCommits).isEqualTo(settings.contains("=file"));
    db.shutDown();
    var random = new Random(SEED * 31 + settings.hashCode());
    Set<Long> kept = new HashSet<>();
    long lost = 0;

    for (int cut = 0; cut < CUTS; cut++) {
      List<Long> acknowledged = runUntilCut(disk, cut, random);
      disk.remount();
      if (keepsCommits) {
        kept.addAll(acknowledged);
      }
      // What one recovery has shown, no later cut may take back.
      kept = Bank.audit(db.onNvlog(), kept);
      lost += acknowledged.size() - acknowledged.stream().filter(kept::contains).count();
      db.shutDown();
    }
    System.out.printf("%s: %d cuts, %d commits kept, %d lost%n", settings, CUTS, kept.size(), lost);
  }

  /** Returns every commit that returned, even after the cut. */
  private List<Long> runUntilCut(LoopMount disk, int round, Random random) throws Exception {
    // A small cache writes pages between checkpoints, and nothing syncs those.
    var options = List.of("-Dderby.storage.pageCacheSize=" + (round % 3 == 2 ? 1000 : 40));
    String lag = "nvlogDrainLag=" + (random.nextBoolean() ? "20ms" : "60s");
    try (Child child = BankMain.start(db, round, options, lag)) {
      child.await(100 + random.nextInt(700), BankMain.COMMITTED);
      disk.cutPower();
      return BankMain.commitsIn(
          child.end().stream().filter(line -> line.matches(BankMain.COMMITTED + "\\d+")).toList());
    }
  }
}
