package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.ratio;

import io.nvlog.bench.support.Series;
import io.nvlog.bench.support.Series.Role;
import io.nvlog.bench.support.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables that draw on several parts. */
final class Summaries {
  /** A row of the README: the last of nvlog's series in a column, which has the most turned on. */
  private record Headline(String title, Part part, String column) {}

  private static final List<Headline> ON_DISK =
      List.of(
          new Headline("1 thread", Part.FILE, "1 thread"),
          new Headline("32 threads", Part.FILE, "32 threads"),
          new Headline("256 threads", Part.FILE, "256 threads"),
          new Headline("256 virtual threads", Part.VIRTUAL, "256 virtual threads"),
          new Headline("Derby, 1 client", Part.DERBY_HOT_ROW, "1 client"),
          new Headline("Derby, 8 clients on one row", Part.DERBY_HOT_ROW, "8 clients"));

  private static final List<Headline> IN_MEMORY =
      List.of(
          new Headline("1 thread", Part.THREADS, "1 thread"),
          new Headline("32 threads", Part.THREADS, "32 threads"));

  private Summaries() {}

  /** Returns the README's table for a disk or for memory, if all of its rows were measured. */
  static Optional<Table> headlines(boolean onDisk, Map<Part, Outcome> outcomes) {
    var table =
        new Table(
            "load", "nvlog: commits a second (p99.9)", "fastest peer", "its commits", "ratio");
    for (Headline row : onDisk ? ON_DISK : IN_MEMORY) {
      Outcome outcome = outcomes.get(row.part());
      if (outcome == null) {
        return Optional.empty();
      }
      Pivot pivot = outcome.pivot();
      Series ours =
          pivot.in(row.column()).reversed().stream()
              .filter(series -> series.role() == Role.NVLOG)
              .findFirst()
              .orElse(null);
      Series peer = ours == null ? null : pivot.fastestPeer(ours).orElse(null);
      if (ours == null || peer == null) {
        return Optional.empty();
      }
      String name = peer.log().startsWith("stock") ? "Derby's own log" : peer.log();
      String lead = ratio(ours.over(peer).median(), 1);
      table.row(row.title(), Pivot.cell(ours), name, Pivot.cell(peer), lead);
    }
    return Optional.of(table);
  }

  /** Lists every load under which another log had a higher rate than nvlog. A floor is no log. */
  static Table losses(Collection<Outcome> outcomes) {
    var table = new Table("comparison", "faster log", "nvlog's rate as a multiple of its rate");
    for (Outcome outcome : outcomes) {
      Pivot pivot = outcome.pivot();
      var byRival = new LinkedHashMap<String, List<String>>();
      for (String column : pivot.columns()) {
        Series ours = pivot.in(column).getFirst();
        for (Series rival : pivot.rivals(ours)) {
          double lead = ours.over(rival).median();
          if (rival.role() != Role.FLOOR && lead < 1) {
            byRival
                .computeIfAbsent(rival.log(), _ -> new ArrayList<>())
                .add(column + ": " + ratio(lead, 1));
          }
        }
      }
      byRival.forEach(
          (rival, cases) -> table.row(outcome.part().title(), rival, String.join("; ", cases)));
    }
    return table;
  }
}
