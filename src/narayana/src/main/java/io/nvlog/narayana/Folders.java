package io.nvlog.narayana;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Changes to folders that have to survive a power loss. */
final class Folders {
  private Folders() {}

  /** Creates an absolute folder and its missing parents, durably. */
  static void create(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      create(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  static void sync(Path folder) throws IOException {
    boolean interrupted = Thread.interrupted(); // or the channel would close itself
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
