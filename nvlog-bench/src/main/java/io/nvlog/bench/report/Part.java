package io.nvlog.bench.report;

import java.util.Locale;

/** A piece of the report that can be run alone. Each goal is judged within one part. */
public enum Part {
  FILE("An ordinary disk"),
  VIRTUAL("Virtual threads on a disk"),
  PAGE_CACHE("The page cache"),
  THREADS("Appends on PMEM, by threads"),
  SIZES("Appends on PMEM, by size"),
  TRANSACTIONS("Transactions and batches"),
  LATENCY("Slower memory"),
  DIFFERENTIAL("Differential records"),
  ALLOCATION("Allocation"),
  IDLE("Idle logs"),
  RECOVERY("Recovery"),
  ARCHIVE("The archive"),
  OLTP("Derby");

  private final String title;

  Part(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  /** Returns its name on the command line and in file names. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
