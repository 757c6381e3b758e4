package io.nvlog.bench.oltp;

import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs a plan: for each workload it loads a database, races copies of it, and audits them. */
public final class Comparison {
  /** What Derby on nvlog has by default. */
  private static final int RING_MIB = 64;

  private static final long LOG_FILES_BYTES = 128L << 20;

  private final Plan plan;
  private final Prices prices;
  private final Consumer<String> progress;
  private final List<Result> ofEachStart = new ArrayList<>();

  /** In which the JVMs start and warm up. It changes with each start. */
  private final List<Configuration> order;

  private final List<String> problems = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  private Comparison(Plan plan, Prices prices, Consumer<String> progress) {
    this.plan = plan;
    this.prices = prices;
    this.progress = progress;
    this.order = new ArrayList<>(plan.configurations());
  }

  /**
   * Runs the plan, and leaves no file and no process behind.
   *
   * @param progress gets a line for each step
   */
  public static Findings run(
      Plan plan, Prices prices, DiskOption disk, MemoryOptions memory, Consumer<String> progress)
      throws IOException, SQLException {
    return new Comparison(plan, prices, progress).run(disk, memory);
  }

  private Findings run(DiskOption disk, MemoryOptions memory) throws IOException, SQLException {
    List<Map<Case, Workload>> groups =
        plan.cases().stream().map(Case::benchmark).distinct().map(this::workloads).toList();
    long tables =
        groups.stream().mapToLong(group -> first(group).estimatedBytes()).max().orElseThrow();
    long copy = tables + LOG_FILES_BYTES;
    try (Scratch onDisk = disk.scratch(copy * (plan.configurations().size() + 1));
        Scratch inMemory = memory.scratch(nvramBytes(tables))) {
      for (int start = 0; start < plan.pace().starts(); start++) {
        try (var engines = new Engines(onDisk.path(), plan.syncDelay())) {
          for (Map<Case, Workload> group : groups) {
            try (Scratch diskPart = Scratch.in(onDisk.path(), 0);
                Scratch memoryPart = Scratch.in(inMemory.path(), 0)) {
              compare(group, new Lineup(diskPart, memoryPart, memory.medium(), RING_MIB), engines);
            }
          }
        }
        Collections.rotate(order, -1);
      }
    }
    List<Result> results = pooled();
    notes.add("The workloads are derived from their specifications; these are not TPC results.");
    if (plan.syncDelay().isPositive()) {
      notes.add("Every sync sleeps for %,d us first.".formatted(syncDelayMicros()));
      results.stream()
          .filter(result -> result.readPercent() == 0 && result.p50Micros() < syncDelayMicros())
          .forEach(result -> problems.add(result.configuration().label() + " skips the slow sync"));
    }
    return new Findings(results, problems, List.copyOf(notes));
  }

  private void compare(Map<Case, Workload> cases, Lineup lineup, Engines engines)
      throws IOException, SQLException {
    String name = cases.keySet().iterator().next().benchmark().label();
    Consumer<String> say = step -> progress.accept(name + ": " + step);
    say.accept("loading");
    try (var race = new Race(lineup.create(first(cases), order), engines, say)) {
      race.run(cases, plan.pace());
      race.sampleLogging(cases, plan.pace());
      say.accept("checking");
      for (Entrant entrant : race.entrants()) {
        for (String problem : entrant.audit(first(cases))) {
          problems.add("%s, %s: %s".formatted(name, entrant.setup().name(), problem));
        }
      }
      for (Case load : cases.keySet()) {
        race.entrants().forEach(entrant -> ofEachStart.add(entrant.result(load, prices)));
      }
    }
    notes.addAll(lineup.notes(order));
  }

  /** Returns one result for each case and configuration, in the order of the first start. */
  private List<Result> pooled() {
    return ofEachStart.stream()
        .collect(
            Collectors.groupingBy(
                result -> Map.entry(result.asCase(), result.configuration()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(Result::pooled)
        .toList();
  }

  /** The cases of one benchmark share a database, so their workloads differ only in the mix. */
  private Map<Case, Workload> workloads(Benchmark benchmark) {
    List<Case> cases = plan.cases().stream().filter(c -> c.benchmark() == benchmark).toList();
    int mostClients = cases.stream().mapToInt(Case::clients).max().orElseThrow();
    var workloads = new LinkedHashMap<Case, Workload>();
    for (Case load : cases) {
      workloads.put(load, benchmark.workload(plan.scale(), mostClients, load.readPercent()));
    }
    return workloads;
  }

  private long syncDelayMicros() {
    return plan.syncDelay().toNanos() / 1000;
  }

  private long nvramBytes(long tables) {
    return plan.configurations().stream()
        .mapToLong(
            configuration ->
                switch (configuration) {
                  case STOCK_DISK, NVLOG_DISK, NVLOG_DISK_EARLY -> 0;
                  case STOCK_LOG_NVRAM -> LOG_FILES_BYTES;
                  case STOCK_ALL_NVRAM -> tables + LOG_FILES_BYTES;
                  case NVLOG -> (long) RING_MIB << 20;
                })
        .sum();
  }

  private static Workload first(Map<Case, Workload> cases) {
    return cases.values().iterator().next();
  }
}
