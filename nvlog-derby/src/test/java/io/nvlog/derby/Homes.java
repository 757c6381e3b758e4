package io.nvlog.derby;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Makes the tests' folders, in memory if there is room. A boot syncs dozens of files, and no crash
 * that a test can cause shows whether the disk got them.
 */
final class Homes implements TempDirFactory {
  static final Path MEMORY = Path.of("/dev/shm");
  private static final long ROOM_BYTES = 1L << 30;

  /** Marks a test class whose rings must be on a disk, where the media take other paths. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface OnDisk {}

  @Override
  public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test)
      throws IOException {
    boolean inMemory =
        !test.getRequiredTestClass().isAnnotationPresent(OnDisk.class)
            && Files.isWritable(MEMORY)
            && MEMORY.toFile().getUsableSpace() >= ROOM_BYTES;
    return inMemory
        ? Files.createTempDirectory(MEMORY, "nvlog-derby")
        : Files.createTempDirectory("nvlog-derby");
  }
}
