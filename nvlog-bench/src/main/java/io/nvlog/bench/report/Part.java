package io.nvlog.bench.report;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/**
 * A piece of the report that can be run alone, and the command lines that measure it. In those,
 * {@code PMEM} stands for nvlog on real or on emulated persistent memory.
 */
public enum Part {
  // The bare sync is the floor only where there is nothing to group.
  FILE(
      "An ordinary disk",
      "file --threads=1 --turns=16",
      "file --threads=8,32,256 --logs=nvlog_file,rocksdb,berkeley_db,artemis --turns=12"),
  // The other peers sync in the thread that commits, which keeps its carrier meanwhile.
  VIRTUAL(
      "Virtual threads on a disk",
      "file --virtual --threads=32,256,4096 --logs=nvlog_file,artemis --turns=12"),
  PAGE_CACHE(
      "The page cache",
      "file --threads=1 --logs=nvlog_page_cache,chronicle,bare_stream",
      "append --threads=1 --logs=nvlog_page_cache,chronicle"),
  THREADS(
      "Persistent memory, by threads",
      "append --logs=PMEM,mashona,libpmemlog,locked_buffer,distributed --millis=60 --turns=16"),
  SIZES(
      "Persistent memory, by record size",
      "append --threads=1 --sizes=64,256,1024,4096 --millis=60 --turns=16"),
  TRANSACTIONS(
      "Transactions and batches",
      "transaction --styles=on_commit,batch --turns=16",
      "transaction --styles=on_commit,batch --turns=16 --records=100 --size=32"),
  ALLOCATION("Allocation", "allocation --millis=300"),
  IDLE("Idle logs", "idle"),
  RECOVERY("Recovery", "recovery --mib=100"),
  ARCHIVE("The archive", "archive --rates=200 --rounds=2"),
  DERBY_HOT_ROW(
      "Derby, one branch",
      "oltp --workloads=hot-row --scale=0.3 --warm-up-millis=8000 --rounds=10"),
  DERBY_BRANCHES(
      "Derby, eight branches",
      "oltp --workloads=tpc-b --clients=1,8 --scale=0.1 --warm-up-millis=14000 --rounds=12"
          + " --configurations=stock-disk,nvlog-disk,nvlog-disk-early"),
  DERBY_SLOW_SYNC(
      "Derby, slower syncs",
      "oltp --workloads=hot-row --clients=8,32 --scale=0.1 --warm-up-millis=4000 --rounds=6"
          + " --sync-delay-micros=1000"),
  DERBY_READS(
      "Derby, reads only",
      "oltp --workloads=tatp --tatp-reads=100 --scale=0.03 --warm-up-millis=6000 --rounds=12"
          + " --millis=80 --starts=2 --configurations=stock-disk,nvlog-disk"),
  DERBY_IMPORT(
      "Derby, an import",
      "oltp --workloads=import --warm-up-millis=0 --rounds=2"
          + " --configurations=stock-disk,nvlog-disk"),
  DERBY_RESTART(
      "Derby, shutdown and boot",
      "oltp --workloads=restart --warm-up-millis=4000 --rounds=12"
          + " --configurations=stock-disk,nvlog-disk"),
  DERBY_MEMORY(
      "Derby, the log in memory",
      "oltp --workloads=tpc-b --scale=0.3 --warm-up-millis=12000 --rounds=12 --starts=4"
          + " --configurations=stock-log-nvram,nvlog"),
  READERS("Readers", "readers"),
  BACKUP("A backup of 1 GiB", "backup"),
  BACKUP_WRITER(
      "A writer beside a backup",
      "backup --mebibytes=256 --turns=5 --writer=FILE,PAGE_CACHE,EMULATED_PMEM"),
  BACKUP_LARGE("A backup of 10 GiB", "backup --mebibytes=10240 --turns=1"),

  // The rest repeat experiments of the papers. Only emulation can add latency.
  LATENCY(
      "Slower memory",
      "transaction --latency-ns=0,8000 --styles=on_commit,on_insert"
          + " --logs=nvlog_emulated_pmem,distributed,fang,nv_disk,nv_disk_decentralized"),
  DIFFERENTIAL(
      "Differential records",
      "append --threads=1 --logs=PMEM --sizes=4096",
      "append --threads=1 --logs=PMEM --sizes=16,128,1024 --styles=difference"),
  OLTP(
      "Derby, four workloads", "oltp --clients=1 --tatp-reads=80 --warm-up-millis=7000 --rounds=6");

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<String> lines;

  Part(String title, String... lines) {
    this.title = title;
    this.lines = List.of(lines);
  }

  /** Returns those that the manual has figures from. */
  static List<Part> published() {
    return List.copyOf(EnumSet.range(FILE, BACKUP_LARGE));
  }

  /** Returns its heading. */
  public String title() {
    return title;
  }

  List<String> lines() {
    return lines;
  }

  /** Returns its name on the command line and in file names. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
