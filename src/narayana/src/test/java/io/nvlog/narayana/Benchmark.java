package io.nvlog.narayana;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.objectstore.ObjectStoreAPI;
import com.arjuna.ats.arjuna.objectstore.StoreManager;
import com.arjuna.ats.internal.arjuna.objectstore.ShadowNoFileLockStore;
import com.arjuna.ats.internal.arjuna.objectstore.VolatileStore;
import com.arjuna.ats.internal.arjuna.objectstore.hornetq.HornetqJournalEnvironmentBean;
import com.arjuna.ats.internal.arjuna.objectstore.hornetq.HornetqObjectStoreAdaptor;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import jakarta.transaction.TransactionManager;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Two-phase commits a second, through JTA, with two resources that do no work. The stores take
 * turns in one JVM, so that a change in the disk's speed reaches them all. Its properties are
 * {@code folder}, {@code stores} (a regular expression), {@code threads}, {@code rounds} and {@code
 * millis}.
 */
final class Benchmark {
  private static final int ROUNDS = Integer.getInteger("rounds", 5);
  private static final int MILLIS = Integer.getInteger("millis", 700);

  private interface Opener {
    ObjectStoreAPI open(ObjectStoreEnvironmentBean settings) throws Exception;
  }

  private static Map<String, Opener> stores() {
    Map<String, Opener> stores = new LinkedHashMap<>();
    stores.put("default", ShadowNoFileLockStore::new);
    for (int flushes : List.of(50_000, 1_000_000)) {
      stores.put("journal NIO " + flushes, settings -> journal(settings, false, flushes, false));
      stores.put("journal AIO " + flushes, settings -> journal(settings, true, flushes, false));
    }
    stores.put("journal syncDeletes", settings -> journal(settings, false, 50_000, true));
    stores.put("nvlog", settings -> nvlog(settings, "FILE", false));
    stores.put("nvlog syncDeletes", settings -> nvlog(settings, "FILE", true));
    stores.put("nvlog emulated PMEM (DRAM)", settings -> nvlog(settings, "EMULATED_PMEM", false));
    stores.put("memory only", VolatileStore::new);
    stores.keySet().removeIf(name -> !name.matches(System.getProperty("stores", ".*")));
    return stores;
  }

  /** Without libaio, the journal warns and uses NIO. */
  private static ObjectStoreAPI journal(
      ObjectStoreEnvironmentBean settings, boolean aio, int flushesPerSecond, boolean syncDeletes)
      throws Exception {
    HornetqJournalEnvironmentBean options = new HornetqJournalEnvironmentBean();
    options.setStoreDir(settings.getObjectStoreDir());
    options.setAsyncIO(aio);
    options.setMaxIO(aio ? 500 : 1);
    options.setFileSize(10 << 20);
    options.setBufferFlushesPerSecond(flushesPerSecond);
    options.setSyncDeletes(syncDeletes);
    return new HornetqObjectStoreAdaptor(options);
  }

  private static ObjectStoreAPI nvlog(
      ObjectStoreEnvironmentBean settings, String medium, boolean syncDeletes) throws Exception {
    NvLogEnvironmentBean options = BeanPopulator.getDefaultInstance(NvLogEnvironmentBean.class);
    options.setMedium(medium);
    options.setSyncDeletes(syncDeletes);
    if (medium.equals("EMULATED_PMEM")) {
      settings.setObjectStoreDir(temporary(Path.of("/dev/shm")).toString());
    }
    return new NvLogObjectStore(settings);
  }

  private static final List<Path> FOLDERS = new ArrayList<>();

  private static Path temporary(Path parent) throws Exception {
    FOLDERS.add(Files.createTempDirectory(parent, "nvlog-benchmark"));
    return FOLDERS.getLast();
  }

  public static void main(String[] args) throws Exception {
    Stores.openNoPorts();
    List<Integer> threadCounts =
        Stream.of(System.getProperty("threads", "1,8,32").split(","))
            .map(Integer::valueOf)
            .toList();
    Map<String, Map<Integer, List<Double>>> rates = new LinkedHashMap<>();
    Path disk = Path.of(System.getProperty("folder", "target"));
    for (int round = -1; round < ROUNDS; round++) { // the first only warms up
      for (Map.Entry<String, Opener> entry : stores().entrySet()) {
        try {
          ObjectStoreAPI store = entry.getValue().open(Stores.settings(temporary(disk)));
          store.start();
          new StoreManager(store, null, null);
          run(8, round < 0 ? 2 * MILLIS : MILLIS / 5);
          for (int threads : round < 0 ? List.<Integer>of() : threadCounts) {
            rates
                .computeIfAbsent(entry.getKey(), _ -> new LinkedHashMap<>())
                .computeIfAbsent(threads, _ -> new ArrayList<>())
                .add(run(threads, MILLIS));
          }
        } finally {
          StoreManager.shutdown();
          deleteFolders();
        }
      }
    }
    System.out.printf("commits a second at %s threads: median (lowest-highest)%n", threadCounts);
    rates.forEach(Benchmark::print);
    System.exit(0);
  }

  private static void print(String store, Map<Integer, List<Double>> ratesByThreads) {
    System.out.printf("%-27s", store);
    for (List<Double> rates : ratesByThreads.values()) {
      Collections.sort(rates);
      System.out.printf(
          " | %,8.0f (%,.0f-%,.0f)",
          rates.get(rates.size() / 2), rates.getFirst(), rates.getLast());
    }
    System.out.println();
  }

  private static double run(int threads, int millis) throws Exception {
    TransactionManager manager = com.arjuna.ats.jta.TransactionManager.transactionManager();
    long start = System.nanoTime();
    Callable<Long> client =
        () -> {
          XAResource first = new Idle();
          XAResource second = new Idle();
          long commits = 0;
          for (; System.nanoTime() - start < millis * 1_000_000L; commits++) {
            manager.begin();
            manager.getTransaction().enlistResource(first);
            manager.getTransaction().enlistResource(second);
            manager.commit();
          }
          return commits;
        };
    long commits = 0;
    try (var pool = Executors.newFixedThreadPool(threads)) {
      for (Future<Long> done : pool.invokeAll(Collections.nCopies(threads, client))) {
        commits += done.get();
      }
      return commits * 1e9 / (System.nanoTime() - start);
    }
  }

  private static void deleteFolders() throws Exception {
    while (!FOLDERS.isEmpty()) {
      try (Stream<Path> files = Files.walk(FOLDERS.removeLast())) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /** Votes to commit, and does nothing. */
  private static final class Idle implements XAResource {
    @Override
    public int prepare(Xid xid) {
      return XA_OK;
    }

    @Override
    public boolean isSameRM(XAResource other) {
      return other == this;
    }

    @Override
    public Xid[] recover(int flags) {
      return new Xid[0];
    }

    @Override
    public int getTransactionTimeout() {
      return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
      return true;
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public void commit(Xid xid, boolean onePhase) {}

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}
  }
}
