package io.nvlog.bench.contender;

import io.nvlog.bench.support.BenchException;

/** Hands out offsets in one thread's share of a ring, round and round. Not thread-safe. */
final class Cursor {
  static final int CACHE_LINE = 64;
  private static final int PAGE = 4096;

  /** The offset lives amid a padded array, so that no two threads' cursors share a cache line. */
  private static final int OFFSET = 16;

  private final long[] padded = new long[2 * OFFSET + 1];
  private final long start;
  private final long end;

  Cursor(long ringBytes, int thread, int threads, int longestRecord) {
    long shareBytes = ringBytes / threads / PAGE * PAGE;
    requireFit(longestRecord, shareBytes);
    start = thread * shareBytes;
    end = start + shareBytes;
    padded[OFFSET] = start;
  }

  static void requireFit(int recordBytes, long roomBytes) {
    if (recordBytes > roomBytes) {
      throw new BenchException(
          "a record of %d bytes does not fit in the %d that a thread can use"
              .formatted(recordBytes, roomBytes));
    }
  }

  static int toCacheLines(int length) {
    return (length + CACHE_LINE - 1) & -CACHE_LINE;
  }

  /** Returns where the next {@code length} bytes go. */
  long advance(int length) {
    long offset = padded[OFFSET] + length > end ? start : padded[OFFSET];
    padded[OFFSET] = offset + length;
    return offset;
  }
}
