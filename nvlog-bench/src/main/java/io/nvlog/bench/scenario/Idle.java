package io.nvlog.bench.scenario;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.bench.contender.NvLogTarget;
import io.nvlog.bench.support.ChildJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What some open logs cost while nobody uses them, in a JVM that does nothing else. Each has a
 * checkpoint listener, and has had an append and an asynchronous one, so that any thread that a log
 * starts on demand has been started.
 *
 * @param corePercent the processor time of the JVM's Java threads, as a share of one core
 * @param threads how many more platform threads there are than before the logs were opened
 */
record Idle(double corePercent, int threads) {
  static final long RING_BYTES = 1 << 20;

  static Idle measure(List<Path> jars, Medium medium, Path folder, int logs, int millis)
      throws IOException, InterruptedException {
    var arguments =
        List.of(folder.toString(), medium.name(), Integer.toString(logs), Integer.toString(millis));
    try (var child = ChildJvm.start(Idle.class, jars, List.of(), arguments)) {
      return child.result(Idle.class);
    }
  }

  /** The child JVM. */
  public static void main(String[] args) throws IOException, InterruptedException {
    ChildJvm.haltWithParent();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    int threadsBefore = threads.getThreadCount();
    var logs = new ArrayList<NvLog>();
    for (int i = Integer.parseInt(args[2]); i > 0; i--) {
      Path file = Path.of(args[0], "log-" + i);
      NvLog log = NvLogTarget.endless(file, RING_BYTES, Medium.valueOf(args[1])).open();
      log.append(new byte[256]);
      log.appendAsync(new byte[256]).join();
      logs.add(log);
    }
    try {
      ChildJvm.answer(watch(threads, threadsBefore, Long.parseLong(args[3])));
    } finally {
      Reference.reachabilityFence(logs);
    }
  }

  private static Idle watch(ThreadMXBean threads, int threadsBefore, long millis)
      throws InterruptedException {
    Thread.sleep(millis / 2);

    Map<Long, Long> before = cpuNanos(threads);
    long start = System.nanoTime();
    Thread.sleep(millis);
    long busyNanos = 0;
    for (Map.Entry<Long, Long> thread : cpuNanos(threads).entrySet()) {
      busyNanos += Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L));
    }
    double percent = 100.0 * (double) busyNanos / (double) (System.nanoTime() - start);
    return new Idle(percent, threads.getThreadCount() - threadsBefore);
  }

  /** Leaves out this thread, which does the counting. */
  private static Map<Long, Long> cpuNanos(ThreadMXBean threads) {
    var nanos = new HashMap<Long, Long>();
    for (long id : threads.getAllThreadIds()) {
      nanos.put(id, threads.getThreadCpuTime(id));
    }
    nanos.remove(Thread.currentThread().threadId());
    return nanos;
  }
}
