package io.nvlog.bench.report;

import static io.nvlog.bench.contender.Contender.ARTEMIS;
import static io.nvlog.bench.contender.Contender.BERKELEY_DB;
import static io.nvlog.bench.contender.Contender.CHRONICLE;
import static io.nvlog.bench.contender.Contender.FLOOR;
import static io.nvlog.bench.contender.Contender.LIBPMEMLOG;
import static io.nvlog.bench.contender.Contender.MASHONA;
import static io.nvlog.bench.contender.Contender.ROCKSDB;
import static io.nvlog.bench.oltp.Benchmark.SINGLE_ROW;
import static io.nvlog.bench.oltp.Benchmark.TPC_B;
import static io.nvlog.bench.oltp.Configuration.STOCK_DISK;
import static io.nvlog.bench.oltp.Configuration.STOCK_LOG_NVRAM;
import static io.nvlog.bench.report.Sweeps.SIZE;

import io.nvlog.FlushPolicy;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.oltp.Benchmark;
import io.nvlog.bench.oltp.Case;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Result;
import io.nvlog.bench.report.Goal.Bound;
import io.nvlog.bench.report.Goal.Point;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The ratios that nvlog sets out to reach. */
final class Goals {
  private static final List<Goal> ALL =
      List.of(
          toFloor("up to 256 B", 1.35, 64, SIZE),
          toFloor("at 4 KiB", 1.7, 4096),
          overPmemPeers("up to 256 B", 2, 64, SIZE),
          overPmemPeers("at 4 KiB", 1, 4096),
          atLeast("256 B, over libpmemlog", Part.THREADS, 4, byThreads(2, LIBPMEMLOG)),
          atLeast("256 B, over Mashona", Part.THREADS, 2, byThreads(2, MASHONA)),
          atLeast("256 B, 32 threads over 2", Part.THREADS, 0.9, Goals::scaling),
          atLeast("8 x 128 B, ON_COMMIT over ON_INSERT", Part.TRANSACTIONS, 2, Goals::policies),
          new Goal(
              "Allocation for an append", Part.ALLOCATION, Bound.AT_MOST, 0, " B", Goals::heap),
          atLeast(
              "FILE, over the fastest syncing peer",
              Part.FILE,
              1,
              byThreads(1, ROCKSDB, BERKELEY_DB, ARTEMIS)),
          atLeast("PAGE_CACHE, over Chronicle Queue", Part.PAGE_CACHE, 1.5, Goals::overChronicle),
          derby("single-row commits, over stock on disk", 10, SINGLE_ROW, 1, STOCK_DISK),
          derby("TPC-B, over stock on disk", 5, TPC_B, 1, STOCK_DISK),
          derby("TPC-B, over stock with its log in NVRAM", 1.1, TPC_B, 1, STOCK_LOG_NVRAM),
          derby("TPC-B, over stock with its log in NVRAM", 1.25, TPC_B, 2, STOCK_LOG_NVRAM));

  private Goals() {}

  /** Returns a row for each goal, whether or not its part has been run. */
  static Section judge(Map<Part, Outcome> outcomes) {
    var table = new Table("must show", "goal", "measured", "holds");
    for (Goal goal : ALL) {
      Outcome outcome = outcomes.get(goal.part());
      table.row(
          goal.claim(),
          goal.target(),
          outcome == null ? "" : goal.measured(outcome.figures()),
          outcome == null ? "not measured" : goal.verdict(outcome.figures()));
    }
    return table.section(
        Stream.concat(
                outcomes.values().stream().map(Outcome::memory),
                outcomes.values().stream().map(Outcome::conditions))
            .distinct()
            .toArray(String[]::new));
  }

  private static Goal atLeast(
      String claim, Part part, double limit, Function<Figures, List<Point>> points) {
    return new Goal(claim, part, Bound.AT_LEAST, limit, "x", points);
  }

  private static Goal toFloor(String range, double limit, Integer... sizes) {
    return new Goal(
        "One thread's append, time to the floor's, " + range,
        Part.SIZES,
        Bound.AT_MOST,
        limit,
        "x",
        figures ->
            Stream.of(sizes)
                .map(size -> new Point("at " + size + " B", 1 / lead(figures, 1, size, FLOOR)))
                .toList());
  }

  private static Goal overPmemPeers(String range, double limit, Integer... sizes) {
    return atLeast(
        "The same, over the faster of libpmemlog and Mashona, " + range,
        Part.SIZES,
        limit,
        figures ->
            Stream.of(sizes)
                .map(n -> new Point("at " + n + " B", lead(figures, 1, n, LIBPMEMLOG, MASHONA)))
                .toList());
  }

  private static Function<Figures, List<Point>> byThreads(int fewest, Contender... rivals) {
    return figures ->
        Stream.of(fewest, 8, 32)
            .map(
                threads ->
                    new Point(
                        "at " + threads + (threads == 32 ? " threads" : ""),
                        lead(figures, threads, SIZE, rivals)))
            .toList();
  }

  private static List<Point> scaling(Figures figures) {
    double many = rate(figures, job -> job.isNvlog() && job.threads() == 32);
    return List.of(new Point("", many / rate(figures, job -> job.isNvlog() && job.threads() == 2)));
  }

  private static List<Point> policies(Figures figures) {
    Predicate<Job> onPmem =
        job ->
            job.threads() == 1
                && (job.contender() == Contender.NVLOG_PMEM
                    || job.contender() == Contender.NVLOG_EMULATED_PMEM);
    double onCommit = rate(figures, onPmem.and(job -> job.policy() == FlushPolicy.ON_COMMIT));
    double onInsert = rate(figures, onPmem.and(job -> job.policy() == FlushPolicy.ON_INSERT));
    return List.of(new Point("", onCommit / onInsert));
  }

  /** To two decimals, as shown: a rare deoptimization is no allocation for each append. */
  private static List<Point> heap(Figures figures) {
    return figures.allocated().entrySet().stream()
        .map(entry -> new Point("on " + entry.getKey(), Math.rint(entry.getValue() * 100) / 100))
        .toList();
  }

  private static List<Point> overChronicle(Figures figures) {
    return figures.measurements().stream()
        .filter(rival -> rival.job().equals(Job.appends(CHRONICLE, 1, SIZE)))
        .map(
            rival ->
                new Point(
                    "on " + rival.fileSystem(),
                    rival
                        .nvlogAmong(figures.measurements())
                        .map(nvlog -> nvlog.perSecond() / rival.perSecond())
                        .orElse(Double.NaN)))
        .toList();
  }

  private static Goal derby(
      String claim, double limit, Benchmark benchmark, int clients, Configuration stock) {
    var load = new Case(benchmark, clients);
    return atLeast(
        "Derby, %s, %d %s".formatted(claim, clients, clients == 1 ? "client" : "clients"),
        Part.OLTP,
        limit,
        figures ->
            List.of(
                new Point(
                    "", rate(figures, load, Configuration.NVLOG) / rate(figures, load, stock))));
  }

  /** Returns nvlog's rate over that of the fastest rival, or NaN if any of them is missing. */
  private static double lead(Figures figures, int threads, int size, Contender... rivals) {
    double fastest = 0;
    for (Contender rival : rivals) {
      fastest = Math.max(fastest, rate(figures, Job.appends(rival, threads, size)::equals));
    }
    return rate(figures, job -> job.isNvlog() && job.threads() == threads && job.size() == size)
        / fastest;
  }

  private static double rate(Figures figures, Predicate<Job> wanted) {
    return figures.measurements().stream()
        .filter(measurement -> wanted.test(measurement.job()))
        .mapToDouble(Measurement::perSecond)
        .findFirst()
        .orElse(Double.NaN);
  }

  private static double rate(Figures figures, Case load, Configuration configuration) {
    return figures.oltp().stream()
        .filter(result -> result.asCase().equals(load) && result.configuration() == configuration)
        .mapToDouble(Result::transactionsPerSecond)
        .findFirst()
        .orElse(Double.NaN);
  }
}
