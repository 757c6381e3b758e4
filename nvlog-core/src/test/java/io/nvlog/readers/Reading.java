package io.nvlog.readers;

import static io.nvlog.testing.Logs.number;
import static io.nvlog.testing.Logs.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.LogTail;
import io.nvlog.NvLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** What the tests of readers share. */
final class Reading {
  /** Sixty records of this length fill the smallest ring. */
  static final int LARGE = 16_000;

  static final Duration PATIENCE = Duration.ofSeconds(60);

  private Reading() {}

  static void appendLarge(NvLog log, int from, int to) throws IOException {
    for (int i = from; i < to; i++) {
      log.append(numbered(i, LARGE));
    }
  }

  /** Waits for so many transactions, and returns the numbers of their records. */
  static List<Integer> take(LogTail tail, int count) throws IOException, InterruptedException {
    List<Integer> numbers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      assertThat(tail.poll(PATIENCE, record -> numbers.add(number(record)))).isTrue();
    }
    return numbers;
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(PATIENCE);
      Thread.sleep(2);
    }
  }
}
