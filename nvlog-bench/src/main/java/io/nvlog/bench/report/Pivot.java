package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.rounded;

import io.nvlog.bench.support.Series;
import io.nvlog.bench.support.Series.Role;
import io.nvlog.bench.support.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Arranges rates with a row for each log and a column for each load. */
public record Pivot(List<Series> all) {
  /** Names a series' load by what tells it from the others. */
  public String column(Series series) {
    var terms = new ArrayList<>(terms(series));
    terms.removeAll(commonTerms());
    return terms.isEmpty() ? series.load() : String.join(", ", terms);
  }

  /** Returns the series of a load. This version of nvlog in its plainest form comes first. */
  List<Series> in(String column) {
    return all.stream()
        .filter(series -> column(series).equals(column))
        .sorted(Comparator.comparing(Series::role))
        .toList();
  }

  /** Returns the other logs that took turns with a series of nvlog, and for any other none. */
  List<Series> rivals(Series ours) {
    return in(column(ours)).stream()
        .filter(other -> ours.role() == Role.NVLOG && other.role() != Role.NVLOG)
        .toList();
  }

  /** Returns the product over which nvlog has the smallest lead. */
  Optional<Series> fastestPeer(Series ours) {
    return rivals(ours).stream()
        .filter(other -> other.role() == Role.PEER)
        .min(Comparator.comparingDouble(peer -> ours.over(peer).median()));
  }

  List<String> columns() {
    return all.stream().map(this::column).distinct().toList();
  }

  static String cell(Series series) {
    return rounded(series.perSecond()) + " (" + duration(series.p999()) + ")";
  }

  /** Returns a table of the rates, and one of nvlog's ratios to what it is judged against. */
  String markdown(String unit, boolean withP99) {
    var tails = new LinkedHashMap<String, Map<String, String>>();
    var rates = new LinkedHashMap<String, Map<String, String>>();
    var ratios = new LinkedHashMap<String, Map<String, String>>();
    for (Series series : all.stream().sorted(Comparator.comparing(Series::role)).toList()) {
      rates.computeIfAbsent(series.log(), _ -> new HashMap<>()).put(column(series), cell(series));
      tails
          .computeIfAbsent(series.log(), _ -> new HashMap<>())
          .put(column(series), duration(series.p99()));
      for (Series rival : rivals(series)) {
        boolean fastest = rival.equals(fastestPeer(series).orElse(null));
        if (fastest || rival.role() == Role.RELEASE || rival.role() == Role.FLOOR) {
          String name = fastest && hasSeveralPeers() ? "the fastest peer" : rival.log();
          ratios
              .computeIfAbsent(series.log() + " / " + name, _ -> new HashMap<>())
              .put(column(series), series.over(rival).toString());
        }
      }
    }
    boolean named = columns().size() == 1 || commonTerms().isEmpty();
    return table(unit + " a second (p99.9)", rates)
        + table("ratio (middle half of the turns)", ratios)
        + (withP99 ? table("99th percentile", tails) : "")
        + (named ? "" : "In every column: " + String.join(", ", commonTerms()) + ".\n");
  }

  private String table(String corner, Map<String, Map<String, String>> rows) {
    var table = new Table(line(corner, columns().stream()));
    rows.forEach(
        (name, cells) ->
            table.row(line(name, columns().stream().map(one -> cells.getOrDefault(one, "")))));
    return rows.isEmpty() ? "" : table + "\n";
  }

  private static String[] line(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toArray(String[]::new);
  }

  private boolean hasSeveralPeers() {
    return all.stream().filter(one -> one.role() == Role.PEER).map(Series::log).distinct().count()
        > 1;
  }

  private List<String> commonTerms() {
    var common = new ArrayList<>(terms(all.getFirst()));
    all.forEach(series -> common.retainAll(terms(series)));
    return common;
  }

  private static List<String> terms(Series series) {
    return List.of(series.load().split(", ", -1));
  }
}
