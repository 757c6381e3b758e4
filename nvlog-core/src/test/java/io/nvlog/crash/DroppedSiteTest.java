package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.nvlog.sim.Hook;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The crash tests can fail: with any one store, fence or sync taken out, a small history does. A
 * site that nothing misses is either untested or not needed.
 */
class DroppedSiteTest {
  /**
   * The trials that {@link SmallHistoriesTest} passes with nothing dropped, and the lines each
   * reaches.
   */
  private static final Map<Scenario, Set<String>> REACHED = new LinkedHashMap<>();

  @BeforeAll
  static void findWhatEachTrialReaches() {
    List<Scenario> trials = new ArrayList<>(SmallHistoriesTest.trials());
    trials.addAll(List.of(BackupHistory.values()));
    for (Scenario trial : trials) {
      Set<String> lines = new HashSet<>();
      trial.run(
          step -> {
            step.callers()
                .forEach(frame -> lines.add(frame.getClassName() + frame.getLineNumber()));
            return Outcome.PROCEED;
          },
          () -> false);
      REACHED.put(trial, lines);
    }
  }

  @ParameterizedTest
  @MethodSource("io.nvlog.crash.Site#all")
  void droppingItBreaksPromise(Site site) {
    List<Scenario> tried = new ArrayList<>();
    for (Scenario trial : REACHED.keySet()) {
      if (REACHED.get(trial).contains(site.className() + site.line())) {
        tried.add(trial);
        Dropper dropper = new Dropper(site);
        try {
          trial.run(dropper, () -> dropper.hasDropped);
        } catch (AssertionError e) {
          assertTrue(dropper.hasDropped, () -> "it failed with nothing dropped: " + e);
          return;
        }
      }
    }
    fail("nothing misses " + site + ", of " + tried.size() + " trials that reach it");
  }

  private static final class Dropper implements Hook {
    private final Site site;
    private boolean hasDropped;

    Dropper(Site site) {
      this.site = site;
    }

    @Override
    public Outcome before(Step step) {
      boolean drops = step.callers().stream().anyMatch(site::isAt);
      hasDropped |= drops;
      return drops ? Outcome.DROP : Outcome.PROCEED;
    }
  }
}
