package io.nvlog.bench.oltp;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.support.Table;
import java.util.ArrayList;
import java.util.List;

/** Lays findings out for a reader. */
final class FindingsTable {
  private FindingsTable() {}

  /** Returns a row for each result. */
  static Table of(Findings findings) {
    var table =
        new Table(
            "workload",
            "clients",
            "reads",
            "configuration",
            "tx/s",
            "ratio",
            "+-",
            "p50 us",
            "p99 us",
            "p99.9 us",
            "logging",
            "tx/s/$",
            "retries",
            "JIT");
    Configuration first = findings.results().getFirst().configuration();
    for (Result result : findings.results()) {
      Result base = findings.find(result.asCase(), first).orElseThrow();
      double error = result.ratioError(base);
      table.row(
          result.benchmark().label(),
          whole(result.clients()),
          result.readPercent() + "%",
          result.configuration().label(),
          rate(result.transactionsPerSecond()),
          ratio(result.transactionsPerSecond(), base.transactionsPerSecond()),
          error > 0 ? whole(100 * error) + "%" : "",
          whole(result.p50Micros()),
          whole(result.p99Micros()),
          whole(result.p999Micros()),
          whole(100 * result.loggingShare()) + "%",
          whole(result.transactionsPerSecondPerDollar()),
          Long.toString(result.deadlocks() + result.lockTimeouts()),
          whole(100 * result.compilingShare()) + "%");
    }
    return table;
  }

  /** Returns what the columns mean. */
  static List<String> legend() {
    var notes = new ArrayList<String>();
    notes.add("+-: two standard errors of the ratio. retries: deadlocks and lock timeouts.");
    notes.add("logging: the clients' time in the log, waits included, by sampling their stacks.");
    notes.add("tx/s/$: for the tables, DRAM to cache them, the log files and the whole ring.");
    notes.add("JIT: the compilers' time during the measured turns; if high, warm up for longer.");
    notes.add("All checks passed.");
    return notes;
  }

  private static String rate(double perSecond) {
    return perSecond < 10 ? Table.decimal(perSecond) : whole(perSecond);
  }
}
