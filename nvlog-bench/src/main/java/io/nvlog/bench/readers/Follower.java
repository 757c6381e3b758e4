package io.nvlog.bench.readers;

import io.nvlog.LogTail;
import io.nvlog.NvLog;
import io.nvlog.RecordHandler;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * A follower in a JVM of its own. Each record carries the {@link System#nanoTime} at which its
 * append began, which on Linux is the same clock in every process.
 */
final class Follower implements AutoCloseable {
  private static final Duration SETTLING = Duration.ofMillis(1100);

  private final ChildJvm jvm;

  private Follower(ChildJvm jvm) {
    this.jvm = jvm;
  }

  static Follower start(Path ring) throws IOException {
    return new Follower(
        ChildJvm.start(Follower.class, List.of("-XX:+UseSerialGC"), List.of(ring.toString())));
  }

  /** Has it follow so many records from a position on, and waits until it is ready. */
  void follow(long position, int count) throws IOException {
    jvm.send("follow " + position + " " + count);
    answer();
  }

  /** Has it wait for a time at the end of an idle log. */
  void idle(long position, int millis) throws IOException {
    jvm.send("idle " + position + " " + millis);
  }

  /** Returns the median delay in nanoseconds, or the share of a core when idle. */
  double answer() throws IOException {
    String line = jvm.output().readLine();
    if (line == null) {
      throw new BenchException("the follower's JVM has ended");
    }
    return Double.parseDouble(line);
  }

  @Override
  public void close() {
    jvm.close();
  }

  static void main(String[] args) throws IOException, InterruptedException {
    var orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String order; (order = orders.readLine()) != null; ) {
      String[] words = order.split(" ", -1);
      try (LogTail tail = NvLog.follow(Path.of(args[0]), Long.parseLong(words[1]))) {
        int amount = Integer.parseInt(words[2]);
        System.out.println(
            words[0].equals("idle") ? idleShare(tail, amount) : medianDelay(tail, amount));
      }
    }
  }

  private static double medianDelay(LogTail tail, int count)
      throws IOException, InterruptedException {
    System.out.println(0);
    long[] delays = new long[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      RecordHandler timer =
          record -> delays[index] = System.nanoTime() - record.asByteBuffer().getLong();
      if (!tail.poll(Duration.ofMinutes(1), timer)) {
        throw new IOException("the writer has gone silent");
      }
    }
    Arrays.sort(delays);
    return (double) delays[count / 2];
  }

  private static double idleShare(LogTail tail, int millis)
      throws IOException, InterruptedException {
    tail.poll(SETTLING, _ -> {});
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    tail.poll(Duration.ofMillis(millis), _ -> {});
    long used = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
    return (double) used / (millis * 1e6);
  }
}
