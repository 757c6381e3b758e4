package io.nvlog.damage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Runs seeded cases, and fails on a hang, a huge allocation or any exception that a case lets out.
 * {@code -Dnvlog.fuzzFactor} multiplies the number of cases, and {@code -Dnvlog.fuzzSeed} replays
 * one.
 */
final class Fuzzer {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** In all, for a case that copies and opens a file of 1 MiB several times. */
  private static final long MAX_ALLOCATED_BYTES = 32 << 20;

  private static final Duration HANG = Duration.ofMinutes(1);

  private static final long[] EDGES = {
    0, 1, -1, 4096, 1 << 20, 64 << 20, 1L << 31, 1L << 32, 1L << 44, 1L << 62, Long.MIN_VALUE
  };
  private static final int[] NUDGES = {0, 0, 1, -1, 8, 64, -64, 128, -128, 4096, -4096};

  final SplittableRandom random;

  /** One input. */
  interface Case {
    /** Returns whether the input was accepted, and not refused by name. */
    boolean run(Fuzzer fuzzer) throws IOException;
  }

  private Fuzzer(long seed) {
    random = new SplittableRandom(seed);
  }

  static void run(int cases, Case each) {
    Long only = Long.getLong("nvlog.fuzzSeed");
    if (only != null) {
      runOne(only, each);
      return;
    }
    long total = cases * Long.getLong("nvlog.fuzzFactor", 1);
    long accepted = 0;
    for (long seed = 0; seed < total; seed++) {
      accepted += runOne(seed, each) ? 1 : 0;
    }
    // Inputs that all fail the first check, or all pass, would test little.
    assertThat(accepted).as("accepted of " + total).isBetween(total / 20, total - total / 20);
  }

  private static boolean runOne(long seed, Case each) {
    try {
      return assertTimeoutPreemptively(
          HANG,
          () -> {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            boolean accepted = each.run(new Fuzzer(seed));
            assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
                .as("bytes allocated")
                .isLessThan(MAX_ALLOCATED_BYTES);
            return accepted;
          });
    } catch (Exception | Error e) {
      throw new AssertionError("replay with -Dnvlog.fuzzSeed=" + seed, e);
    }
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Returns a number at or near an edge of its type, a limit of the format, or the old value. */
  long number(long old) {
    long base =
        switch (random.nextInt(6)) {
          case 0, 1 -> EDGES[random.nextInt(EDGES.length)];
          case 2 -> random.nextLong() >> random.nextInt(Long.SIZE);
          case 3 -> random.nextInt(9);
          default -> old;
        };
    return base + NUDGES[random.nextInt(NUDGES.length)];
  }

  /** Changes one or two aligned fields, of 4 or 8 bytes, in a range. */
  void mutateFields(ByteBuffer bytes, int from, int to) {
    for (int edits = random.nextInt(1, 3); edits > 0; edits--) {
      int at = random.nextInt(from, to) & -Integer.BYTES;
      if (at % Long.BYTES == 0 && at + Long.BYTES <= to && random.nextInt(4) > 0) {
        bytes.putLong(at, number(bytes.getLong(at)));
      } else {
        bytes.putInt(at, (int) number(bytes.getInt(at)));
      }
    }
  }
}
