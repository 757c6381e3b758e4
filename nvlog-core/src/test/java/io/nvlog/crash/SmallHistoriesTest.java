package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.FlushPolicy;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.sim.Hook.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of crash, at every step of each small history. */
class SmallHistoriesTest {
  /**
   * Each history on {@code PMEM}, on {@code FILE} and on one more platform. The soak has them all.
   */
  static List<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    for (SmallHistory history : SmallHistory.values()) {
      int turn = history.ordinal();
      for (Platform platform : List.of(Platform.PMEM, Platform.FILE, thirdPlatform(history))) {
        FlushPolicy policy = FlushPolicy.values()[turn++ % 2];
        trials.add(new Trial(history.name(), Setup.all().indexOf(Setup.of(platform, policy))));
      }
    }
    return trials;
  }

  private static Platform thirdPlatform(SmallHistory history) {
    return switch (history) {
      case CREATE_AND_CLOSE, DELETE -> Platform.DAX_DEVICE;
      case POWER_LOSS_BEHIND_HOLE, FAILED_SYNC, RESIZE -> Platform.PAGE_CACHE;
      default -> Platform.values()[2 + history.ordinal() % (Platform.values().length - 2)];
    };
  }

  @Test
  void everyCrashKeepsEveryPromise() {
    long images = trials().stream().mapToLong(Trial::run).sum();
    System.out.println("Small histories: " + images + " crash images");
    assertTrue(images >= 20_000, "only " + images + " crash images");
  }

  @ParameterizedTest
  @EnumSource
  void everyPowerCutLeavesBackupsAndRestoresWhole(BackupHistory history) {
    assertTrue(history.run(_ -> Outcome.PROCEED, () -> true) > 0);
  }
}
