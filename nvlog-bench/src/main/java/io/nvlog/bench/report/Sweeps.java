package io.nvlog.bench.report;

import static io.nvlog.bench.contender.Contender.ARTEMIS;
import static io.nvlog.bench.contender.Contender.BARE_FILE;
import static io.nvlog.bench.contender.Contender.BARE_STREAM;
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
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Load;
import io.nvlog.bench.scenario.AllocationCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The heats of each part of the report.
 *
 * @param nvlog nvlog on real or on emulated persistent memory
 * @param releases the versions of nvlog to measure
 */
record Sweeps(Contender nvlog, List<String> releases) {
  private static final int SIZE = 256;

  /** Returns a part's heats. A part that measures something else than commits has none. */
  List<Heat> of(Part part) {
    return switch (part) {
      case FILE -> each(this::file, 1, 8, 32, 256);
      case VIRTUAL -> each(this::virtual, 32, 256, 4096);
      case PAGE_CACHE -> pageCache();
      case THREADS -> each(this::threads, 1, 2, 8, 32);
      case SIZES -> each(this::size, 64, SIZE, 1024, 4096);
      case TRANSACTIONS -> List.of(commit(8, 128), commit(100, 32));
      case LATENCY -> each(Sweeps::latency, 0, 8000);
      case DIFFERENTIAL -> List.of(differential());
      case ALLOCATION -> AllocationCommand.heats(nvlog);
      case IDLE, RECOVERY, ARCHIVE, OLTP -> List.of();
    };
  }

  private Heat file(int threads) {
    Load load = Load.appends(threads, SIZE);
    List<Job> jobs = jobs(load, NVLOG_FILE, ARTEMIS, ROCKSDB, BERKELEY_DB);
    if (threads == 1) {
      jobs.add(Job.of(BARE_FILE, load)); // it is the floor only where there is nothing to group
    }
    return new Heat("file-" + threads, true, jobs);
  }

  /** The other peers sync in the thread that commits, which keeps its carrier meanwhile. */
  private Heat virtual(int threads) {
    var load = new Load(threads, true, 1, SIZE, 0);
    return new Heat("virtual-" + threads, true, jobs(load, NVLOG_FILE, ARTEMIS));
  }

  private List<Heat> pageCache() {
    Load load = Load.appends(1, SIZE);
    return List.of(
        new Heat("page-cache-disk", true, jobs(load, NVLOG_PAGE_CACHE, CHRONICLE, BARE_STREAM)),
        new Heat("page-cache-tmpfs", false, jobs(load, NVLOG_PAGE_CACHE, CHRONICLE)));
  }

  private Heat threads(int threads) {
    Load load = Load.appends(threads, SIZE);
    List<Job> jobs = jobs(load, nvlog, MASHONA, LIBPMEMLOG, LOCKED_BUFFER, DISTRIBUTED);
    return new Heat("threads-" + threads, false, jobs);
  }

  private Heat size(int size) {
    Load load = Load.appends(1, size);
    List<Job> jobs =
        Stream.of(nvlog, MASHONA, LIBPMEMLOG, FLOOR).map(one -> Job.of(one, load)).toList();
    return new Heat("size-" + size, false, jobs);
  }

  private Heat commit(int records, int size) {
    List<Job> jobs = jobs(new Load(1, false, records, size, 0), nvlog);
    jobs.add(1, jobs.getFirst().in(Style.BATCH));
    return new Heat("commit-" + records + "x" + size, false, jobs);
  }

  /** Only emulation can add latency, so it is used on real persistent memory too. */
  private static Heat latency(int nanos) {
    var load = new Load(1, false, 8, 128, nanos);
    Job transaction = Job.of(NVLOG_EMULATED_PMEM, load);
    var jobs = new ArrayList<>(List.of(transaction, transaction.in(Style.ON_INSERT)));
    for (Contender design : List.of(DISTRIBUTED, FANG, NV_DISK, NV_DISK_DECENTRALIZED)) {
      jobs.add(Job.of(design, load));
    }
    return new Heat("latency-" + nanos, false, jobs);
  }

  private Heat differential() {
    var jobs = new ArrayList<>(List.of(Job.of(nvlog, Load.appends(1, 4096))));
    for (int changedBytes : List.of(16, 128, 1024)) {
      jobs.add(Job.of(nvlog, Load.appends(1, changedBytes)).in(Style.DIFFERENCE));
    }
    return new Heat("differential", false, jobs);
  }

  private List<Job> jobs(Load load, Contender... contenders) {
    return new ArrayList<>(Job.all(List.of(contenders), releases, load));
  }

  private static List<Heat> each(IntFunction<Heat> heat, int... values) {
    return IntStream.of(values).mapToObj(heat).toList();
  }
}
