package io.nvlog.bench.scenario;

import com.sun.management.ThreadMXBean;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.bench.support.ChildJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * What a new JVM with a small heap takes to recover a crashed log, and then to replay it.
 *
 * @param openNanos the time in {@code open()}, with class loading and JIT compilation
 * @param allocatedBytes all the heap that {@code open()} allocated, garbage too
 * @param retainedBytes the heap in use after {@code open()} and a full collection
 */
record Restart(
    long openNanos, long allocatedBytes, long retainedBytes, long replayNanos, long replayed) {
  static final int HEAP_MIB = 32;

  static Restart measure(Path file) throws IOException, InterruptedException {
    var jvmOptions = List.of("-Xmx" + HEAP_MIB + "m", "-XX:+UseSerialGC");
    try (var child = ChildJvm.start(Restart.class, jvmOptions, List.of(file.toString()))) {
      return child.result(Restart.class);
    }
  }

  public static void main(String[] args) throws IOException {
    ChildJvm.haltWithParent();
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocatedBefore = threads.getTotalThreadAllocatedBytes();
    long openStart = System.nanoTime();
    try (NvLog log =
        NvLog.builder(Path.of(args[0])).medium(Medium.FILE).openMode(OpenMode.OPEN_ONLY).open()) {
      long openNanos = System.nanoTime() - openStart;
      long allocatedBytes = threads.getTotalThreadAllocatedBytes() - allocatedBefore;
      if (log.recoveryReport().closedCleanly()) {
        throw new IllegalStateException(args[0] + " was closed cleanly: that is no recovery");
      }
      System.gc();
      long retainedBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();

      var replayed = new LongAdder();
      long replayStart = System.nanoTime();
      log.replay(_ -> replayed.increment());
      long replayNanos = System.nanoTime() - replayStart;
      ChildJvm.answer(
          new Restart(openNanos, allocatedBytes, retainedBytes, replayNanos, replayed.sum()));
    }
  }
}
