package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.duration;

import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Series;
import io.nvlog.bench.support.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** What nvlog sets out to reach. */
final class Goals {
  /**
   * A part, its loads or media, its figures, and the limit for each figure under each load. A
   * figure is a ratio of two logs' rates, or one of the part's {@link Figures#readings()}.
   */
  private static final String GOALS =
      """
      file | 1 thread; 8 threads | nvlog FILE / nvlog 0.1.0 FILE | >= 1
      file | 1 thread | nvlog FILE / write + fdatasync | >= 1
      file | 32 threads; 256 threads | nvlog FILE / nvlog 0.1.0 FILE | >= 1.1
      file | 32 threads; 256 threads | nvlog FILE / Artemis journal; nvlog FILE / RocksDB | >= 1.5
      file | 32 threads; 256 threads | nvlog FILE / Berkeley DB JE | >= 1.5
      virtual | 32 virtual threads | nvlog FILE / nvlog 0.1.0 FILE | >= 1
      virtual | 256 virtual threads | nvlog FILE / nvlog 0.1.0 FILE | >= 2
      virtual | 4,096 virtual threads | nvlog FILE / nvlog 0.1.0 FILE | >= 3
      page-cache | on the disk | nvlog PAGE_CACHE / Chronicle Queue | >= 1
      page-cache | | nvlog's bytes a second / the disk's bandwidth | >= 0.9
      threads | 2 threads | nvlog PMEM / nvlog 0.1.0 PMEM | >= 1.2
      threads | 32 threads | nvlog PMEM / nvlog 0.1.0 PMEM | >= 1.4
      threads | 1 thread; 2 threads; 8 threads; 32 threads | nvlog PMEM / Mashona | >= 1
      threads | 1 thread; 2 threads; 8 threads; 32 threads | nvlog PMEM / locked buffer | >= 1
      sizes | 64 B; 256 B | floor / nvlog PMEM | <= 1.45
      sizes | 1024 B | floor / nvlog PMEM | <= 1.65
      sizes | 4096 B | floor / nvlog PMEM | <= 2.1
      transactions | 8 x 128 B; 100 x 32 B | nvlog PMEM ON_COMMIT / nvlog 0.1.0 PMEM ON_COMMIT | >= 1.4
      transactions | 8 x 128 B | nvlog PMEM BATCH / nvlog 0.1.0 PMEM ON_COMMIT | >= 2
      transactions | 100 x 32 B | nvlog PMEM BATCH / nvlog 0.1.0 PMEM ON_COMMIT | >= 4
      allocation | PMEM; PAGE_CACHE; FILE | bytes for an append; bytes for a batch | <= 0.005
      idle | PMEM; PAGE_CACHE; FILE | % of a core | <= 3
      idle | PMEM; PAGE_CACHE; FILE | threads | <= 500
      derby-hot-row | 8 clients; 32 clients | nvlog, disk, early release / stock, disk | >= 2.2
      derby-hot-row | 1 client | nvlog, disk / stock, disk; nvlog, disk, early release / stock, disk | >= 1
      derby-branches | 8 clients | nvlog, disk / stock, disk; nvlog, disk, early release / stock, disk | >= 1
      derby-reads | TATP, 100% reads, 1 client | nvlog, disk / stock, disk | >= 1
      derby-import | import, 1 client | nvlog, disk / stock, disk | >= 1
      derby-restart | restart, 1 client | stock, disk / nvlog, disk | <= 2
      derby-memory | 1 client | nvlog, ring in NVRAM / stock, log in NVRAM | >= 1.15
      derby-memory | 2 clients | nvlog, ring in NVRAM / stock, log in NVRAM | >= 1.25
      readers | PMEM; PAGE_CACHE; FILE | p99 with 8 readers / alone; follower's delay in ms | <= 2
      readers | PMEM; PAGE_CACHE; FILE | idle follower's % of a core | <= 1
      readers | | interleaved replay / plain replay | <= 3
      backup | | backup of 1024 MiB / cp; restore of 1024 MiB / cp | <= 1.5
      backup-writer | PMEM; PAGE_CACHE; FILE | p99 during a backup / alone | <= 2
      backup-large | | backup of 10240 MiB / cp; restore of 10240 MiB / cp | <= 1.5
      """;

  private record Reading(double value, String text, String tails) {}

  private Goals() {}

  /** Returns a row for each goal, whether or not its part has been run. */
  static Section judge(Collection<Outcome> outcomes) {
    var readings = new HashMap<String, Map<String, Reading>>();
    outcomes.forEach(outcome -> readings.put(outcome.part().toString(), readings(outcome)));
    var table = new Table("part", "figure", "goal", "measured", "p99.9 of each", "met");
    for (String[] goal : GOALS.lines().map(line -> line.split(" ?\\| ?", -1)).toList()) {
      for (String load : goal[1].split("; ", -1)) {
        for (String figure : goal[2].split("; ", -1)) {
          String name = load.isEmpty() ? figure : load + ": " + figure;
          Reading found = readings.getOrDefault(goal[0], Map.of()).get(name);
          if (found == null) {
            table.row(goal[0], name, goal[3], "", "", "not measured");
          } else {
            String met = meets(found.value(), goal[3]) ? "yes" : "**no**";
            table.row(goal[0], name, goal[3], found.text(), found.tails(), met);
          }
        }
      }
    }
    var notes = new LinkedHashSet<>(List.of("Either of the two goals of page-cache is enough."));
    outcomes.forEach(outcome -> notes.addAll(outcome.smallPrint()));
    return table.section(notes.toArray(String[]::new));
  }

  private static boolean meets(double value, String goal) {
    double limit = Double.parseDouble(goal.substring(2));
    return goal.startsWith(">=") ? value >= limit : value <= limit;
  }

  /** The goals are the same for real and for emulated persistent memory. */
  private static Map<String, Reading> readings(Outcome outcome) {
    var readings = new HashMap<String, Reading>();
    BiConsumer<String, Reading> add =
        (name, reading) -> readings.put(name.replace("EMULATED_", ""), reading);
    outcome
        .figures()
        .readings()
        .forEach((name, it) -> add.accept(name, new Reading(it, decimal(it), "")));
    Pivot pivot = outcome.pivot();
    for (Series ours : pivot.all()) {
      for (Series rival : pivot.rivals(ours)) {
        String load = pivot.column(ours) + ": ";
        add.accept(load + ours.log() + " / " + rival.log(), quotient(ours, rival));
        add.accept(load + rival.log() + " / " + ours.log(), quotient(rival, ours));
      }
    }
    return readings;
  }

  private static Reading quotient(Series above, Series below) {
    Series.Ratio ratio = above.over(below);
    String tails = duration(above.p999()) + " / " + duration(below.p999());
    return new Reading(ratio.median(), ratio.toString(), tails);
  }
}
