package io.nvlog.bench.report;

import java.util.Locale;

/** A piece of the report that can be run alone. Each goal is judged within one part. */
public enum Part {
  THREADS("Appends on PMEM, by threads"),
  SIZES("Appends on PMEM, by size"),
  TRANSACTIONS("Transactions"),
  LATENCY("Slower memory"),
  FILE("An ordinary disk"),
  PAGE_CACHE("The page cache"),
  DIFFERENTIAL("Differential records"),
  ALLOCATION("Allocation"),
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
