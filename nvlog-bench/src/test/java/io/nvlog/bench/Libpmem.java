package io.nvlog.bench;

import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** Guards the tests that need libpmem. */
public final class Libpmem {
  private Libpmem() {}

  /** Skips the test if libpmem is missing, or fails it if the build requires libpmem. */
  public static void assumeInstalled() {
    try {
      SymbolLookup.libraryLookup("libpmem.so.1", Arena.global());
    } catch (IllegalArgumentException e) {
      if (Boolean.getBoolean("nvlog.requireLibpmem")) {
        fail("libpmem is required, and not installed", e);
      }
      abort("libpmem is not installed");
    }
  }
}
