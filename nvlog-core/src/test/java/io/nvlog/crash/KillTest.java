package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.Medium;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.OnEachMedium;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code kill -9} of a real JVM, on real files. */
@DisabledOnOs(OS.WINDOWS)
class KillTest {
  @OnEachMedium
  void acknowledgedCommitsSurviveRepeatedKills(Medium medium, @TempDir Path folder)
      throws Exception {
    Libpmem.assumeFor(medium);
    Killer killer = new Killer(folder, medium, medium.ordinal());
    killer.killOne(false);
    killer.killOne(true);
    killer.killOne(false);
    assertTrue(killer.acknowledged() > 0);
  }
}
