package io.nvlog.example.pagestore;

import io.nvlog.FlushPolicy;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Adds one to a counter on each of eight pages, in a transaction. The pool holds three, so
 * uncommitted pages reach the file all the time. Kill it at any moment: the next run finds all the
 * counters equal.
 *
 * <p>Arguments: a folder, and optionally how many transactions to run.
 */
public final class Main {
  private static final int PAGES = 8;
  private static final int POOL_PAGES = 3;

  private Main() {}

  /** Runs the example. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args.length > 0 ? args[0] : "data"));
    long transactions = args.length > 1 ? Long.parseLong(args[1]) : 10;
    try (NvLog log =
            NvLog.builder(folder.resolve("pages.nvlog"))
                .capacity(1 << 20)
                .flushPolicy(FlushPolicy.ON_INSERT)
                .open();
        TwinPageFile file = new TwinPageFile(folder.resolve("pages"))) {
      PageStore store = new PageStore(log, file, POOL_PAGES);
      System.out.println("log: " + log.recoveryReport());
      for (int page = 0; page < PAGES; page++) {
        System.out.println("page " + page + " holds " + counter(store, page));
      }
      for (long i = 1; i <= transactions; i++) {
        countUp(store);
        System.out.println("committed " + counter(store, PAGES - 1));
        if (i % 5 == 0) {
          store.checkpoint();
        }
      }
    }
  }

  private static void countUp(PageStore store) throws IOException {
    try (Transaction tx = store.begin()) {
      for (int page = 0; page < PAGES; page++) {
        byte[] next = ByteBuffer.allocate(Long.BYTES).putLong(counter(store, page) + 1).array();
        store.write(tx, page, 0, next);
      }
      tx.commit();
    }
  }

  private static long counter(PageStore store, int page) throws IOException {
    return ByteBuffer.wrap(store.read(page)).getLong();
  }
}
