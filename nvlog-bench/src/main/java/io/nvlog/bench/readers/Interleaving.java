package io.nvlog.bench.readers;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.bench.support.BenchException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** An archived log whose records are spread evenly over transactions that are all open at once. */
final class Interleaving implements Closeable {
  private static final int PAYLOAD = 80;

  private final NvLog log;
  private final int records;

  /** Writes the log. Its transactions commit in a random order. */
  Interleaving(Path folder, int transactions, int records) throws IOException {
    this.records = records;
    this.log =
        NvLog.builder(folder.resolve("ring-" + transactions))
            .medium(Medium.PAGE_CACHE)
            .capacity(16 << 20)
            .archiveTo(folder.resolve("archive-" + transactions))
            .open();
    List<Transaction> open = new ArrayList<>();
    for (int i = 0; i < transactions; i++) {
      open.add(log.begin());
    }
    byte[] payload = new byte[PAYLOAD];
    for (int i = 0; i < records; i++) {
      open.get(i % transactions).append(payload);
    }
    Collections.shuffle(open, new Random(1));
    for (Transaction transaction : open) {
      transaction.commit();
    }
    log.archiveNow();
  }

  long bytes() {
    return log.statistics().archiveBytes();
  }

  long replayNanos() throws IOException {
    int[] seen = {0};
    long start = System.nanoTime();
    log.replay(_ -> seen[0]++);
    long nanos = System.nanoTime() - start;
    if (seen[0] != records) {
      throw new BenchException("the replay gave " + seen[0] + " of " + records + " records");
    }
    return nanos;
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
