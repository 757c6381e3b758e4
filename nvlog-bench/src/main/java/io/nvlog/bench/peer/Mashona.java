package io.nvlog.bench.peer;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.mashona.logwriting.AppendOnlyLogImpl;
import io.mashona.logwriting.AppendOnlyLogImplConfig;
import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Preallocated;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.contender.UnavailableException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import jdk.nio.mapmode.ExtendedMapMode;

/**
 * Mashona's {@code AppendOnlyLog}, which flushes with the JDK's own cache-line instructions.
 *
 * <p>When it is full it is {@code reset}. That spares it the zeroing, or the checkpoint with each
 * record, that it would need to tell one lap from the next after a crash.
 */
public final class Mashona implements Target {
  /** No padding, and linear ordering, which takes one fence: the quickest of its four set-ups. */
  static final AppendOnlyLogImplConfig OPTIONS =
      new AppendOnlyLogImplConfig(false, true, false, false);

  private final AppendOnlyLogImpl log;
  private final int capacity;

  /** Creates a log, which touches all its pages. */
  public Mashona(Config config) throws IOException {
    requireOptimizingCompiler();
    int length = Math.toIntExact(config.ringBytes());
    try (FileChannel channel = Preallocated.create(config.path(), length)) {
      MappedByteBuffer buffer =
          config.dax()
              ? channel.map(ExtendedMapMode.READ_WRITE_SYNC, 0, length)
              : asIfOnDax(channel.map(MapMode.READ_WRITE, 0, length));
      log = new AppendOnlyLogImpl(buffer, 0, length, OPTIONS);
    }
    capacity = log.remaining();
  }

  private static void requireOptimizingCompiler() throws UnavailableException {
    var vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    if (!vm.getVMOption("TieredStopAtLevel").getValue().equals("4")
        || !vm.getVMOption("UseCompiler").getValue().equals("true")) {
      throw new UnavailableException("the JDK's cache-line flush crashes a JVM that has C2 off");
    }
  }

  /** Without DAX, {@code force} would call msync, which on tmpfs does nothing. */
  private static MappedByteBuffer asIfOnDax(MappedByteBuffer buffer) throws UnavailableException {
    try {
      Field isSync = MappedByteBuffer.class.getDeclaredField("isSync");
      isSync.setAccessible(true);
      isSync.setBoolean(buffer, true);
      return buffer;
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new UnavailableException("this JDK cannot be made to flush without DAX: " + e);
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    if (payload.length > capacity / 2) {
      throw new IllegalArgumentException(
          "a record of %d bytes is over half of a log of %d".formatted(payload.length, capacity));
    }
    return () -> {
      while (!log.tryPut(payload)) {
        resetIfFull(payload.length);
      }
      return 1;
    };
  }

  private synchronized void resetIfFull(int length) {
    if (!log.canAccept(length)) {
      log.reset();
    }
  }

  @Override
  public void close() {
    // It has no close: the mapping goes when it is collected.
  }
}
