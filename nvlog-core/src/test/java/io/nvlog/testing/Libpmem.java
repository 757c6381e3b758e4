package io.nvlog.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.internal.medium.Pmem;
import org.junit.jupiter.api.Assumptions;

/** Lets tests that need libpmem skip without it, except where the build requires it. */
public final class Libpmem {
  private Libpmem() {}

  /** Skips the test if libpmem cannot be used, or fails it under {@code nvlog.requireLibpmem}. */
  public static void assume() {
    if (Boolean.getBoolean("nvlog.requireLibpmem")) {
      assertThat(Pmem.problem()).as("this build requires libpmem").isEmpty();
    }
    Pmem.problem().ifPresent(Assumptions::abort);
  }

  /** As {@link #assume()}, if the medium needs libpmem. */
  public static void assumeFor(Medium medium) {
    if (medium == Medium.EMULATED_PMEM) {
      assume();
    }
  }
}
