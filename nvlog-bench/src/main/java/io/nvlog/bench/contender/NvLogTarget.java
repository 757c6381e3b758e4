package io.nvlog.bench.contender;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** nvlog through its public API, with its default options. */
public final class NvLogTarget implements Target {
  private final NvLog log;
  private final int records;

  NvLogTarget(Config config, Medium medium) throws IOException {
    var builder = endless(config.path(), config.ringBytes(), medium).flushPolicy(config.policy());
    if (config.latencyNanos() > 0) {
      builder.emulatedWriteLatency(Duration.ofNanos(config.latencyNanos()));
    }
    log = builder.open();
    records = config.records();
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

  /** Commits one transaction that has the payload {@code records} times. */
  public static long commit(NvLog log, int records, byte[] payload) throws IOException {
    try (Transaction transaction = log.begin()) {
      for (int i = 0; i < records; i++) {
        transaction.append(payload);
      }
      return transaction.commit();
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    return records == 1 ? () -> log.append(payload) : () -> commit(log, records, payload);
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
