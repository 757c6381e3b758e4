package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.rounded;

import io.nvlog.bench.oltp.Benchmark;
import io.nvlog.bench.oltp.Case;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Findings;
import io.nvlog.bench.oltp.Pace;
import io.nvlog.bench.oltp.Plan;
import io.nvlog.bench.oltp.Result;
import io.nvlog.bench.support.Section;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The report's share of the OLTP workloads. The command {@code oltp} has all of them in full. */
final class DerbyPart {
  private DerbyPart() {}

  static Plan plan(boolean quick) {
    Plan base = quick ? Plan.quick() : Plan.full();
    return new Plan(
        Stream.of(Benchmark.SINGLE_ROW, Benchmark.TPC_B, Benchmark.TATP, Benchmark.TPC_C)
            .map(benchmark -> new Case(benchmark, 1))
            .toList(),
        base.configurations(),
        base.scale(),
        quick ? base.pace() : new Pace(Duration.ofSeconds(7), 6, Duration.ofMillis(250)),
        Duration.ZERO);
  }

  /** Lays out a row for each configuration, and a column for each workload. */
  static Section section(Plan plan, Findings findings) {
    var headings = new ArrayList<>(List.of("transactions a second (p99.9)"));
    plan.cases().forEach(load -> headings.add(load.benchmark().label()));
    var rows = new ArrayList<List<String>>();
    for (Configuration configuration : plan.configurations()) {
      var row = new ArrayList<>(List.of(configuration.label()));
      plan.cases().forEach(load -> row.add(cell(findings.find(load, configuration).orElseThrow())));
      rows.add(row);
    }
    var notes = new ArrayList<>(findings.notes());
    notes.addFirst("All with one client.");
    return new Section(headings, rows, notes);
  }

  private static String cell(Result one) {
    return rounded(one.transactionsPerSecond()) + " (" + duration(one.p999Micros() * 1e3) + ")";
  }
}
