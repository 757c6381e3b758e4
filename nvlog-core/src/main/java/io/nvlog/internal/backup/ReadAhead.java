package io.nvlog.internal.backup;

import io.nvlog.internal.format.BackupManifest.Part;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Brings parts into the page cache on another thread. A restore that read them only when it needs
 * them would wait behind its own syncs, and then leave the disk idle while it checks them.
 */
final class ReadAhead implements AutoCloseable {
  private final Scheduler scheduler;
  private final BackupFolder folder;
  private final byte[] scratch = new byte[BackupFolder.CALL_LENGTH];
  private @Nullable Thread reader;

  ReadAhead(Scheduler scheduler, BackupFolder folder) {
    this.scheduler = scheduler;
    this.folder = folder;
  }

  /** Starts to read some parts, once the last ones are read. */
  void start(Collection<Part> parts) {
    close();
    if (!parts.isEmpty()) {
      reader = scheduler.start("nvlog-read-ahead", () -> read(parts));
    }
  }

  private void read(Collection<Part> parts) {
    try {
      for (Part part : parts) {
        folder.skimPart(part, scratch);
      }
    } catch (IOException e) {
      // The restore meets the same error when it reads the part, and reports it.
    }
  }

  @Override
  public void close() {
    if (reader != null) {
      scheduler.join(reader);
      reader = null;
    }
  }
}
