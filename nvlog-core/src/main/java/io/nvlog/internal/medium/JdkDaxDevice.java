package io.nvlog.internal.medium;

import io.nvlog.Medium;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A DAX file without libpmem. The JDK cannot flush without a fence, so each store has its own. */
final class JdkDaxDevice extends MappedDevice {
  JdkDaxDevice(MappedFile mapped) {
    super(mapped, Medium.PMEM, Backing.DAX);
  }

  /**
   * JDK 25 crashes in {@code force()} on a DAX mapping unless the C2 compiler has started. No
   * system property tells that for every flag that turns it off, but its thread does.
   */
  static boolean canFlush() {
    try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
      return threads.anyMatch(JdkDaxDevice::isC2);
    } catch (IOException | UncheckedIOException e) {
      return false;
    }
  }

  private static boolean isC2(Path thread) {
    try {
      return Files.readString(thread.resolve("comm")).startsWith("C2 Compiler");
    } catch (IOException e) {
      return false; // it has ended
    }
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) throws IOException {
    mapped.store(offset, source, from, length);
    mapped.force(offset, length);
  }

  @Override
  public void raise(long offset, long value) throws IOException {
    mapped.raise(offset, value);
    mapped.force(offset, Long.BYTES);
  }
}
