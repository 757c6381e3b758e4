package io.nvlog.bench.contender;

import io.nvlog.Batch;
import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Transaction;
import io.nvlog.bench.support.Payloads;
import io.nvlog.engine.PageDiff;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** nvlog through its public API, with its default options. */
public final class NvLogTarget implements Target {
  private static final int PAGE_BYTES = 4096;

  private final NvLog log;
  private final Config config;

  /** Creates the log. */
  public NvLogTarget(Config config, Medium medium) throws IOException {
    var builder = endless(config.path(), config.ringBytes(), medium);
    if (config.style() == Style.ON_INSERT) {
      builder.flushPolicy(FlushPolicy.ON_INSERT);
    }
    if (config.latencyNanos() > 0) {
      builder.emulatedWriteLatency(Duration.ofNanos(config.latencyNanos()));
    }
    this.log = builder.open();
    this.config = config;
  }

  /**
   * Configures a log that checkpoints whenever it is half full. That cost is part of the figures.
   */
  public static NvLogBuilder endless(Path file, long ringBytes, Medium medium) {
    return NvLog.builder(file)
        .capacity(ringBytes)
        .medium(medium)
        .onCheckpointNeeded(0.5, log -> log.checkpoint(log.endLsn()));
  }

  /** Goes once round the ring in a few long records. Short ones would take minutes on a disk. */
  @Override
  public void lap() throws IOException {
    byte[] record = Payloads.of(Math.toIntExact(config.ringBytes() / 64));
    for (long end = log.endLsn() + config.ringBytes(); log.endLsn() < end; ) {
      log.append(record);
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) throws IOException {
    int records = config.records();
    return switch (config.style()) {
      case ON_COMMIT, ON_INSERT ->
          records == 1 ? () -> log.append(payload) : () -> transaction(records, payload);
      case BATCH -> batches(records, payload);
      case DIFFERENCE -> differences(payload.length);
    };
  }

  private long transaction(int records, byte[] payload) throws IOException {
    try (Transaction transaction = log.begin()) {
      for (int i = 0; i < records; i++) {
        transaction.append(payload);
      }
      return transaction.commit();
    }
  }

  private Writer batches(int records, byte[] payload) throws IOException {
    Batch batch = log.batch();
    return () -> {
      for (int i = 0; i < records; i++) {
        batch.add(payload);
      }
      return batch.commit();
    };
  }

  /** The change is one run of bytes in the middle of the page. Finding it is part of the time. */
  private Writer differences(int changedBytes) {
    Cursor.requireFit(changedBytes, PAGE_BYTES);
    byte[] before = Payloads.of(PAGE_BYTES);
    byte[] after = before.clone();
    int start = (PAGE_BYTES - changedBytes) / 2;
    for (int i = start; i < start + changedBytes; i++) {
      after[i] = (byte) ~after[i];
    }
    return () -> log.append(PageDiff.between(1, before, after).toByteArray());
  }

  @Override
  public long writtenBytes() {
    return log.endLsn();
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
