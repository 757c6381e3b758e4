package io.nvlog.bench.scenario;

import com.sun.management.ThreadMXBean;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.bench.contender.NvLogTarget;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.ChildJvm;
import io.nvlog.bench.support.Payloads;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;

/**
 * The heap that one operation allocates, counted in a JVM that does nothing else. JMH's profiler
 * adds its own garbage, which on a disk comes to a hundred bytes an operation.
 *
 * @param writerBytes by the thread that writes
 * @param backgroundBytes by all other threads, shared out over the operations
 */
record Allocation(double writerBytes, double backgroundBytes) {
  /** Lengths of the measurement that go before it, for the JIT compiler. */
  private static final int WARM_UPS = 4;

  enum Operation {
    APPEND("an append of 256 B"),
    TRANSACTION("a transaction of 8 x 128 B");

    final String label;

    Operation(String label) {
      this.label = label;
    }

    Target.Writer on(NvLog log) {
      byte[] payload = Payloads.of(this == APPEND ? 256 : 128);
      return this == APPEND ? () -> log.append(payload) : () -> NvLogTarget.commit(log, 8, payload);
    }
  }

  static Allocation measure(
      Path file, Medium medium, Operation operation, int millis, long ringBytes)
      throws IOException, InterruptedException {
    var arguments =
        List.of(
            file.toString(),
            medium.name(),
            operation.name(),
            Integer.toString(millis),
            Long.toString(ringBytes));
    try (var child = ChildJvm.start(Allocation.class, List.of(), arguments);
        var fields = new Scanner(child.result())) {
      double operations = (double) fields.nextLong();
      return new Allocation(
          (double) fields.nextLong() / operations, (double) fields.nextLong() / operations);
    }
  }

  public static void main(String[] args) throws IOException {
    ChildJvm.haltWithParent();
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long nanos = Duration.ofMillis(Long.parseLong(args[3])).toNanos();
    try (NvLog log =
        NvLogTarget.endless(Path.of(args[0]), Long.parseLong(args[4]), Medium.valueOf(args[1]))
            .open()) {
      Target.Writer writer = Operation.valueOf(args[2]).on(log);
      for (int i = 0; i < WARM_UPS; i++) {
        repeat(writer, nanos);
      }
      long allBefore = threads.getTotalThreadAllocatedBytes();
      long ownBefore = threads.getCurrentThreadAllocatedBytes();
      long operations = repeat(writer, nanos);
      long own = threads.getCurrentThreadAllocatedBytes() - ownBefore;
      long all = threads.getTotalThreadAllocatedBytes() - allBefore;
      System.out.printf(Locale.ROOT, "%d %d %d%n", operations, own, all - own);
    }
  }

  private static long repeat(Target.Writer writer, long nanos) throws IOException {
    long end = System.nanoTime() + nanos;
    long operations = 0;
    do {
      writer.append();
      operations++;
    } while (System.nanoTime() - end < 0);
    return operations;
  }
}
