package io.nvlog.crash;

import io.nvlog.Medium;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.OnEachMedium;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Crashes logs for as long as {@code nvlog.soak} says, such as {@code 90s} or {@code 2h}, with the
 * seeds from {@code nvlog.seed} on. Only {@code -Dtest} selects it.
 */
class Soak {
  private static final int LONG_HISTORIES_PER_ROUND = 4;
  private static final int KILLS_PER_LOG = 8;

  private final Duration duration = Duration.parse("PT" + System.getProperty("nvlog.soak", "1m"));
  private final long firstSeed = Long.getLong("nvlog.seed", System.currentTimeMillis());
  private final long startNanos = System.nanoTime();

  /** Takes 85% of the time. */
  @Test
  void simulatedCrashes() {
    long smallImages = 0;
    long longImages = 0;
    long seed = firstSeed;
    for (; hasTime(0.85); seed++) {
      for (SmallHistory history : SmallHistory.values()) {
        smallImages += new Trial(history.name(), seed).run();
      }
      for (int i = 0; i < LONG_HISTORIES_PER_ROUND; i++) {
        longImages += new Trial(Trial.LONG, seed * LONG_HISTORIES_PER_ROUND + i).run();
      }
    }
    System.out.printf(
        "soak: %d crash images (%d of small histories, %d of %d long ones), seeds %d to %d%n",
        smallImages + longImages,
        smallImages,
        longImages,
        (seed - firstSeed) * LONG_HISTORIES_PER_ROUND,
        firstSeed,
        seed - 1);
  }

  /** Takes 5% of the time on each medium. */
  @OnEachMedium
  void realKills(Medium medium, @TempDir Path parent) throws Exception {
    Libpmem.assumeFor(medium);
    int kills = 0;
    long commits = 0;
    for (long seed = firstSeed; hasTime(0.05); seed++) {
      Killer killer =
          new Killer(Files.createDirectory(parent.resolve("log-" + seed)), medium, seed);
      for (int life = 0; life < KILLS_PER_LOG && hasTime(0.05); life++, kills++) {
        killer.killOne((seed + life) % 5 == 0);
      }
      commits += killer.acknowledged();
    }
    System.out.printf(
        "soak: %d kills on %s, after %d acknowledged commits%n", kills, medium, commits);
  }

  private boolean hasTime(double share) {
    return System.nanoTime() - startNanos < share * duration.toNanos();
  }
}
