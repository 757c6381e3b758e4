package io.nvlog.bench.micro;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Compares differential with whole-page logging, in bytes and in time. */
public final class Differential {
  private final Effort effort;
  private final Medium medium;
  private final Scratch folder;

  private record Cost(double logBytes, Timing timing) {
    double nanos() {
      return 1e9 / timing.perSecond();
    }
  }

  private Differential(Effort effort, Medium medium, Scratch folder) {
    this.effort = effort;
    this.medium = medium;
    this.folder = folder;
  }

  /** Runs {@link DifferentialBenchmark} for the whole page, and for changes of these sizes. */
  public static Section measure(Effort effort, MemoryOptions memory, List<Integer> changes)
      throws IOException {
    try (Scratch folder = memory.scratch(effort.ringBytes())) {
      String caveat = memory.verify(folder);
      var comparison = new Differential(effort, memory.medium(), folder);
      var table =
          new Table("record", "log bytes", "of a page's", "ns", "+/-", "of a page's", "p99");
      Cost page = comparison.cost("whole page", false, 0);
      addRow(table, "whole page", page, page);
      for (int changedBytes : changes) {
        String name = "difference, " + changedBytes + " B changed";
        addRow(table, name, comparison.cost(name, true, changedBytes), page);
      }
      return table.section(
          "One change to a 4 KiB page. A difference has the old bytes too, so it serves for undo,",
          "and its time includes comparing the pages.",
          caveat);
    }
  }

  private static void addRow(Table table, String name, Cost cost, Cost page) {
    table.row(
        name,
        whole(cost.logBytes()),
        ratio(cost.logBytes(), page.logBytes()),
        whole(cost.nanos()),
        cost.timing().spread(),
        ratio(cost.nanos(), page.nanos()),
        whole((double) cost.timing().p99()));
  }

  private Cost cost(String name, boolean differential, int changedBytes) throws IOException {
    var trial =
        new Trial(
            name,
            DifferentialBenchmark.class,
            1,
            Map.of(
                "differential",
                differential,
                "changedBytes",
                changedBytes,
                "medium",
                medium,
                "folder",
                folder.path(),
                "ringMib",
                effort.ringMib(),
                "timeEvery",
                Race.TIME_EVERY));
    for (int round = 0; round < effort.rounds; round++) {
      trial.measure(effort.iterationMillis);
    }
    return new Cost((double) logBytes(differential, changedBytes), trial.timing());
  }

  private long logBytes(boolean differential, int changedBytes) throws IOException {
    try (Scratch scratch = Scratch.in(folder.path(), 0);
        NvLog log =
            NvLog.builder(scratch.path().resolve("log")).capacity(1 << 20).medium(medium).open()) {
      long start = log.endLsn();
      DifferentialBenchmark.writer(log, differential, changedBytes).append();
      return log.endLsn() - start;
    }
  }
}
