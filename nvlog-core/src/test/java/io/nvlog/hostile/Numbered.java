package io.nvlog.hostile;

import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Numbered numbered records in each of the ways that there are. */
final class Numbered {
  private Numbered() {}

  /** Returns once the commit, which replays as one record with this number, is acknowledged. */
  static void commit(NvLog log, int number) throws IOException {
    byte[] payload = Logs.numbered(number, 4 + Math.floorMod(number * 997, 3000));
    switch (number % 4) {
      case 0 -> log.append(payload);
      case 1 -> await(log.appendAsync(payload));
      default -> {
        try (Transaction transaction = log.begin()) {
          long savepoint = transaction.append(payload);
          transaction.append(Logs.numbered(-1, 100));
          transaction.rollbackTo(savepoint);
          if (number % 4 == 2) {
            transaction.commit();
          } else {
            await(transaction.commitAsync());
          }
        }
      }
    }
  }

  private static void await(CompletableFuture<Long> future) throws IOException {
    try {
      future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw e;
    }
  }
}
