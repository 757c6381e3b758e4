package io.nvlog.bench.report;

import static io.nvlog.bench.contender.Contender.ARTEMIS;
import static io.nvlog.bench.contender.Contender.BARE_FILE;
import static io.nvlog.bench.contender.Contender.BERKELEY_DB;
import static io.nvlog.bench.contender.Contender.CHRONICLE;
import static io.nvlog.bench.contender.Contender.DISTRIBUTED;
import static io.nvlog.bench.contender.Contender.FANG;
import static io.nvlog.bench.contender.Contender.FLOOR;
import static io.nvlog.bench.contender.Contender.LIBPMEMLOG;
import static io.nvlog.bench.contender.Contender.LOCKED_BUFFER;
import static io.nvlog.bench.contender.Contender.MASHONA;
import static io.nvlog.bench.contender.Contender.NVLOG_EMULATED_PMEM;
import static io.nvlog.bench.contender.Contender.NVLOG_FILE;
import static io.nvlog.bench.contender.Contender.NVLOG_PAGE_CACHE;
import static io.nvlog.bench.contender.Contender.NV_DISK;
import static io.nvlog.bench.contender.Contender.NV_DISK_DECENTRALIZED;
import static io.nvlog.bench.contender.Contender.ROCKSDB;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Loads;
import java.util.ArrayList;
import java.util.List;

/**
 * The jobs of each part that JMH runs. A job that is listed twice gets two forks, which the full
 * report gives to those that a goal is judged by. The quick report has every goal's jobs, and few
 * others.
 *
 * @param nvlog nvlog on real or on emulated persistent memory
 */
record Sweeps(Contender nvlog, boolean quick) {
  static final int SIZE = 256;
  static final int TRANSACTION_RECORDS = 8;
  static final int TRANSACTION_SIZE = 128;

  private static final List<Contender> SCHEMES =
      List.of(LOCKED_BUFFER, DISTRIBUTED, FANG, NV_DISK, NV_DISK_DECENTRALIZED);

  List<Job> threads() {
    var peers = List.of(nvlog, LIBPMEMLOG, MASHONA);
    if (quick) {
      return join(byThreads(peers, 1, 2, 8, 32), byThreads(join(List.of(FLOOR), SCHEMES), 1, 2));
    }
    return join(
        byThreads(join(peers, List.of(FLOOR), SCHEMES), 1, 2, 8, 32), byThreads(peers, 2, 8));
  }

  List<Job> sizes() {
    var judged = List.of(nvlog, FLOOR, LIBPMEMLOG, MASHONA);
    List<Job> goals = bySize(judged, 64, SIZE, 4096);
    return quick ? goals : join(bySize(join(judged, SCHEMES), 64, SIZE, 1024, 4096, 6144), goals);
  }

  List<Job> transactionsInMemory() {
    List<Job> goal = transactions(List.of(nvlog), 1);
    return quick
        ? goal
        : join(
            transactions(List.of(nvlog), 1, 8, 32),
            transactions(List.of(NVLOG_PAGE_CACHE), 1),
            goal);
  }

  List<Job> transactionsOnDisk() {
    return quick ? List.of() : transactions(List.of(NVLOG_FILE), 1, 8);
  }

  /** Only emulation can add latency, so it is used on real persistent memory too. */
  List<Job> latency() {
    List<Integer> nanos = quick ? List.of(8000) : List.of(0, 1000, 8000);
    var contenders =
        quick
            ? List.of(NVLOG_EMULATED_PMEM)
            : List.of(NVLOG_EMULATED_PMEM, DISTRIBUTED, FANG, NV_DISK);
    return new Loads(List.of(1), List.of(TRANSACTION_SIZE), TRANSACTION_RECORDS, nanos)
        .jobs(contenders);
  }

  List<Job> file() {
    var peers = List.of(NVLOG_FILE, ROCKSDB, BERKELEY_DB, ARTEMIS);
    if (quick) {
      return byThreads(peers, 1, 8, 32);
    }
    return join(
        byThreads(join(peers, List.of(BARE_FILE)), 1, 8, 32),
        byThreads(List.of(NVLOG_FILE, ROCKSDB), 1, 8, 32),
        bySize(peers, 6144));
  }

  /** With 32 threads to few cores, Chronicle's spin lock starves a writer until it times out. */
  List<Job> pageCacheInMemory() {
    var both = List.of(NVLOG_PAGE_CACHE, CHRONICLE);
    return quick
        ? byThreads(both, 1)
        : join(
            byThreads(both, 1, 2, 8),
            byThreads(List.of(NVLOG_PAGE_CACHE), 32),
            bySize(both, 64, 6144));
  }

  List<Job> pageCacheOnDisk() {
    return byThreads(List.of(NVLOG_PAGE_CACHE, CHRONICLE), 1);
  }

  private static List<Job> byThreads(List<Contender> contenders, Integer... threadCounts) {
    return Loads.appends(List.of(threadCounts), List.of(SIZE)).jobs(contenders);
  }

  private static List<Job> bySize(List<Contender> contenders, Integer... sizes) {
    return Loads.appends(List.of(1), List.of(sizes)).jobs(contenders);
  }

  private static List<Job> transactions(List<Contender> contenders, Integer... threadCounts) {
    return new Loads(
            List.of(threadCounts), List.of(TRANSACTION_SIZE), TRANSACTION_RECORDS, List.of(0))
        .jobs(contenders);
  }

  @SafeVarargs
  private static <T> List<T> join(List<T>... lists) {
    var all = new ArrayList<T>();
    for (List<T> list : lists) {
      all.addAll(list);
    }
    return all;
  }
}
