package io.nvlog.internal.backup;

import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes files one after another, and syncs each on another thread while the next is written. So
 * the disk is never idle, and never has more than two files to catch up on. For one thread.
 */
final class NewFiles implements Closeable {
  private final Host host;

  private @Nullable Thread syncer;
  private volatile @Nullable Throwable failure;

  NewFiles(Host host) {
    this.host = host;
  }

  /** Starts the sync of a file that is written, and closes it after that. */
  void finish(Disk.Output output) throws IOException {
    try {
      close();
      syncer = host.scheduler().start("nvlog-backup-sync", () -> sync(output));
    } catch (IOException | RuntimeException | Error e) {
      Resources.closeAfter(e, output);
      throw e;
    }
  }

  /** Writes a whole file, and starts its sync. */
  void write(Disk disk, Path file, long size, Disk.Content content) throws IOException {
    finish(
        Resources.gather(
            resources -> {
              Disk.Output output = resources.add(disk.create(file, size));
              content.writeTo(output);
              return output;
            }));
  }

  private void sync(Disk.Output output) {
    try (output) {
      output.sync();
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
  }

  /** Waits until every finished file is on stable storage, though its name may not be. */
  @Override
  public void close() throws IOException {
    if (syncer != null) {
      host.scheduler().join(syncer);
      syncer = null;
    }
    Throwable thrown = failure;
    failure = null;
    switch (thrown) {
      case null -> {}
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      default -> throw (IOException) thrown;
    }
  }
}
