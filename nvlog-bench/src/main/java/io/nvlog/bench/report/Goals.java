package io.nvlog.bench.report;

import static io.nvlog.bench.contender.Contender.ARTEMIS;
import static io.nvlog.bench.contender.Contender.BARE_FILE;
import static io.nvlog.bench.contender.Contender.BERKELEY_DB;
import static io.nvlog.bench.contender.Contender.CHRONICLE;
import static io.nvlog.bench.contender.Contender.FLOOR;
import static io.nvlog.bench.contender.Contender.LOCKED_BUFFER;
import static io.nvlog.bench.contender.Contender.MASHONA;
import static io.nvlog.bench.contender.Contender.ROCKSDB;
import static io.nvlog.bench.support.Table.decimal;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.report.Goal.Kind;
import io.nvlog.bench.report.Goal.Rivals;
import io.nvlog.bench.scenario.Idle;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What nvlog sets out to reach. */
final class Goals {
  private static final Rivals FIRST_RELEASE =
      new Rivals("0.1.0", List.of(job -> job.release().equals("0.1.0")));
  private static final Rivals BARE_COPY = rivals("the floor", FLOOR);
  private static final Rivals PMEM_PEER = rivals("Mashona", MASHONA);
  private static final Rivals LOCKED = rivals("the locked buffer", LOCKED_BUFFER);
  private static final Rivals SYNCING_PEERS =
      rivals("the fastest syncing peer", ARTEMIS, ROCKSDB, BERKELEY_DB);

  private static final List<Goal> RATIOS =
      List.of(
          rate("file-1", 1, FIRST_RELEASE),
          rate("file-1", 1, rivals("write + fdatasync", BARE_FILE)),
          rate("file-8", 1, FIRST_RELEASE),
          rate("file-32", 1.1, FIRST_RELEASE),
          rate("file-32", 1.5, SYNCING_PEERS),
          rate("file-256", 1.1, FIRST_RELEASE),
          rate("file-256", 1.5, SYNCING_PEERS),
          rate("virtual-32", 1, FIRST_RELEASE),
          rate("virtual-256", 2, FIRST_RELEASE),
          rate("virtual-4096", 3, FIRST_RELEASE),
          new Goal(
              "page-cache-disk",
              Style.ON_COMMIT,
              Kind.RATE_OR_BANDWIDTH,
              1,
              rivals("Chronicle Queue", CHRONICLE)),
          rate("threads-1", 1, PMEM_PEER),
          rate("threads-1", 1, LOCKED),
          rate("threads-2", 1.2, FIRST_RELEASE),
          rate("threads-2", 1, PMEM_PEER),
          rate("threads-2", 1, LOCKED),
          rate("threads-8", 1, PMEM_PEER),
          rate("threads-8", 1, LOCKED),
          rate("threads-32", 1.4, FIRST_RELEASE),
          rate("threads-32", 1, PMEM_PEER),
          rate("threads-32", 1, LOCKED),
          time("size-64", 1.45),
          time("size-256", 1.45),
          time("size-1024", 1.65),
          time("size-4096", 2.1),
          rate("commit-8x128", 1.4, FIRST_RELEASE),
          new Goal("commit-8x128", Style.BATCH, Kind.RATE, 2, FIRST_RELEASE),
          rate("commit-100x32", 1.4, FIRST_RELEASE),
          new Goal("commit-100x32", Style.BATCH, Kind.RATE, 4, FIRST_RELEASE));

  private static final List<String> ALLOCATION_HEATS =
      List.of("allocation-pmem", "allocation-page-cache", "allocation-file");

  private Goals() {}

  /** Returns a heat with only nvlog and the jobs that its goals need, or whole if it has none. */
  static Heat narrow(Heat heat) {
    List<Goal> goals = RATIOS.stream().filter(goal -> goal.heat().equals(heat.name())).toList();
    Predicate<Job> needed =
        job -> goals.isEmpty() || job.isNvlog() || goals.stream().anyMatch(goal -> goal.needs(job));
    return new Heat(heat.name(), heat.onDisk(), heat.jobs().stream().filter(needed).toList());
  }

  /** Returns a row for each goal, whether or not its part has been run. */
  static Section judge(Collection<Outcome> outcomes) {
    List<Verdict> verdicts =
        verdicts(outcomes.stream().flatMap(run -> run.figures().measurements().stream()).toList());
    verdicts.add(idle(outcomes.stream().flatMap(run -> run.figures().idle().stream()).toList()));
    return table(verdicts).section(Outcome.smallPrint(outcomes).toArray(String[]::new));
  }

  /** Returns a row for each goal of the heats that were measured. */
  static Table judgeHeats(List<Measurement> all) {
    List<String> heats = all.stream().map(Measurement::heat).toList();
    return table(verdicts(all).stream().filter(row -> heats.contains(row.load())).toList());
  }

  private static List<Verdict> verdicts(List<Measurement> all) {
    var verdicts = new ArrayList<Verdict>();
    RATIOS.forEach(goal -> verdicts.add(goal.judge(all)));
    ALLOCATION_HEATS.forEach(heat -> verdicts.add(allocation(heat, all)));
    return verdicts;
  }

  /** To two decimals, as shown: a rare deoptimization is no allocation for each commit. */
  private static Verdict allocation(String heat, List<Measurement> all) {
    String goal = "no allocation for an append or a batch";
    List<String> bytes =
        all.stream()
            .filter(one -> one.heat().equals(heat))
            .filter(one -> one.job().load().records() == 1 || one.job().style() == Style.BATCH)
            .map(one -> decimal(one.timing().writerHeap()) + " B")
            .toList();
    return bytes.size() < 2
        ? Verdict.notMeasured(heat, goal)
        : Verdict.of(
            heat, goal, String.join(" and ", bytes), "", bytes.stream().allMatch("0.00 B"::equals));
  }

  /** The worst medium counts. */
  private static Verdict idle(List<Idle> all) {
    String goal = "500 logs: under 3% of a core, at most 500 threads";
    List<Idle> ours = all.stream().filter(one -> one.release().equals(Releases.CURRENT)).toList();
    if (ours.isEmpty()) {
      return Verdict.notMeasured("idle", goal);
    }
    double percent = ours.stream().mapToDouble(Idle::corePercent).max().orElseThrow();
    int threads = ours.stream().mapToInt(Idle::threads).max().orElseThrow();
    String measured = decimal(percent) + "%, " + threads + " threads";
    return Verdict.of("idle", goal, measured, "", percent < 3 && threads <= 500);
  }

  private static Table table(List<Verdict> verdicts) {
    var table = new Table("load", "goal", "measured", "p99.9, nvlog / rival", "met");
    verdicts.forEach(v -> table.row(v.load(), v.goal(), v.measured(), v.tails(), v.met()));
    return table;
  }

  private static Goal rate(String heat, double limit, Rivals rivals) {
    return new Goal(heat, Style.ON_COMMIT, Kind.RATE, limit, rivals);
  }

  private static Goal time(String heat, double limit) {
    return new Goal(heat, Style.ON_COMMIT, Kind.TIME, limit, BARE_COPY);
  }

  private static Rivals rivals(String name, Contender... contenders) {
    return new Rivals(
        name,
        Stream.of(contenders).<Predicate<Job>>map(one -> job -> job.contender() == one).toList());
  }
}
