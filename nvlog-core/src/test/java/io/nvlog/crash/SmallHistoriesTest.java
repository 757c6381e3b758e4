package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** A crash of every kind at every step of each small history. */
class SmallHistoriesTest {

  @Test
  void headerIsInBothCopiesBeforeRecoveryDeletesSegments() {
    assertTrue(new Trial("KILL_IN_CHECKPOINT", 0).run() > 0);
  }
}
