package io.nvlog.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nvlog.hostile.OtherJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link ModelCheck} in JVMs of its own, since Lincheck rewrites the classes of its JVM. */
class InterleavingTest {
  private static final int QUICK = 100;
  private static final int MUTANT_LIMIT = 2000;

  @Test
  void noInterleavingBreaksAPromise() throws IOException {
    int interleavings = Integer.getInteger("nvlog.interleavings", QUICK);

    OtherJvm.Exit exit = check(new OtherJvm(), interleavings, Race.values());

    assertThat(exit.status()).as(exit.output()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aBugPlantedInTheProductionCodeIsFound(Mutant mutant, @TempDir Path classes)
      throws IOException {
    assumeTrue(Boolean.getBoolean("nvlog.mutants"), "slow; run it with -Dnvlog.mutants=true");
    mutant.compileTo(classes);

    OtherJvm.Exit exit = check(new OtherJvm().withClassesFrom(classes), MUTANT_LIMIT, mutant.race);

    assertThat(exit.output()).contains("LincheckAssertionError").containsPattern(mutant.symptom);
  }

  private static OtherJvm.Exit check(OtherJvm jvm, int interleavings, Race... races)
      throws IOException {
    List<String> arguments = new ArrayList<>(List.of(Integer.toString(interleavings)));
    List.of(races).forEach(race -> arguments.add(race.name()));
    return jvm.runMain(ModelCheck.class, arguments);
  }
}
