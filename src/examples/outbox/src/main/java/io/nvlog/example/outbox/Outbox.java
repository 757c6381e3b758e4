package io.nvlog.example.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.Batch;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The events of an order service, which other services must each get at least once. The log is the
 * queue: an order is placed when its events are committed, and consumers take them from there.
 */
public final class Outbox implements Closeable {
  private static final long GIB = 1L << 30;

  private final NvLog log;

  private Outbox(NvLog log) {
    this.log = log;
  }

  /** Opens the outbox in a folder, or creates it. */
  public static Outbox open(Path folder) throws IOException {
    return new Outbox(options(folder).open());
  }

  /** Makes an outbox in an empty folder from the newest backup of another. */
  public static Outbox restore(Path backups, Path folder) throws IOException {
    return new Outbox(options(folder).restoreFrom(backups).open());
  }

  /** Returns the file that a follower reads. */
  public static Path ringIn(Path folder) {
    return folder.resolve("outbox.nvlog");
  }

  private static NvLogBuilder options(Path folder) throws IOException {
    Files.createDirectories(folder);
    return NvLog.builder(ringIn(folder))
        .capacity(16 << 20)
        // A week of history, for followers and for backups.
        .archiveTo(folder.resolve("archive"))
        .keepArchive(true)
        .maxArchiveAge(Duration.ofDays(7))
        .maxArchiveSize(20 * GIB)
        // A consumer that is gone for good must not fill the disk.
        .maxSubscriptionLag(50 * GIB)
        // The outbox has no state to rebuild, so only its readers need old events.
        .onCheckpointNeeded(0.5, log -> log.checkpoint(log.endLsn()));
  }

  /** Commits both events of an order, or neither. */
  public void place(String order) throws IOException {
    Batch batch = log.batch();
    batch.add(("placed " + order).getBytes(UTF_8));
    batch.add(("paid " + order).getBytes(UTF_8));
    batch.commit();
  }

  /** Returns the log, to subscribe to it, back it up or watch it. */
  public NvLog log() {
    return log;
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
