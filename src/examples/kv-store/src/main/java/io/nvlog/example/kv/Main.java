package io.nvlog.example.kv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Four threads add keys, many times what the log can hold, so that snapshots are taken as they run.
 * Kill it at any moment: the next run has every key that was reported.
 *
 * <p>Arguments: a folder, then optionally how many keys each thread adds, and how often it reports.
 */
public final class Main {
  static final int WRITERS = 4;
  static final long LOG_CAPACITY = 1 << 20;

  private Main() {}

  /** Runs the example. */
  public static void main(String[] args)
      throws IOException, InterruptedException, ExecutionException {
    Path folder = Files.createDirectories(Path.of(args.length > 0 ? args[0] : "data"));
    int keys = args.length > 1 ? Integer.parseInt(args[1]) : 1000;
    int reportEvery = args.length > 2 ? Integer.parseInt(args[2]) : 500;
    try (KeyValueStore store = new KeyValueStore(folder, LOG_CAPACITY);
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS)) {
      System.out.println("recovered " + store.size() + " keys");
      List<Future<Integer>> writers = new ArrayList<>();
      for (int i = 0; i < WRITERS; i++) {
        String prefix = "writer" + i + "/";
        writers.add(threads.submit(() -> addKeys(store, prefix, keys, reportEvery)));
      }
      int added = 0;
      for (Future<Integer> writer : writers) {
        added += writer.get();
      }
      System.out.println("added " + added + " keys, and now there are " + store.size());
    }
  }

  static String valueOf(String key) {
    return key.repeat(100);
  }

  private static int addKeys(KeyValueStore store, String prefix, int keys, int reportEvery)
      throws IOException {
    int added = 0;
    for (int number = 1; added < keys; number++) {
      String key = prefix + number;
      if (store.get(key).isEmpty()) {
        store.put(key, valueOf(key));
        if (++added % reportEvery == 0) {
          System.out.println("stored " + key);
        }
      }
    }
    return added;
  }
}
