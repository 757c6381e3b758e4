package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.support.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lays measurements out with a row for each log and a column for each load. */
final class Pivot {
  private final List<Measurement> all;
  private final List<String> commonTerms;

  Pivot(List<Measurement> all) {
    this.all = all;
    this.commonTerms =
        all.stream()
            .flatMap(measurement -> terms(measurement).stream())
            .distinct()
            .filter(term -> all.stream().allMatch(other -> terms(other).contains(term)))
            .toList();
  }

  /** Returns a table of rates, and one of percentiles with the notes. */
  List<Section> sections(List<String> notes) {
    return List.of(
        table("commits/s", m -> whole(m.perSecond()) + " +/-" + m.timing().spread(), List.of()),
        table(
            "p50 / p99 / p99.9, ns",
            m ->
                String.join(
                    " / ",
                    Stream.of(m.timing().p50(), m.timing().p99(), m.timing().p999())
                        .map(nanos -> whole((double) nanos))
                        .toList()),
            Stream.concat(
                    Stream.of("All at " + String.join(", ", commonTerms) + "."), notes.stream())
                .skip(commonTerms.isEmpty() ? 1 : 0)
                .toList()));
  }

  /** Names a measurement's load by what tells it from the others. */
  String column(Measurement measurement) {
    var terms = new ArrayList<>(terms(measurement));
    if (!commonTerms.containsAll(terms)) {
      terms.removeAll(commonTerms);
    }
    return String.join(", ", terms);
  }

  private List<String> terms(Measurement measurement) {
    var terms = new ArrayList<>(List.of(measurement.job().load().split(", ", -1)));
    if (measurement.job().latencyNanos() == 0
        && all.stream().anyMatch(other -> other.job().latencyNanos() > 0)) {
      terms.add("+0 ns");
    }
    if (all.stream().anyMatch(other -> !other.fileSystem().equals(measurement.fileSystem()))) {
      terms.add(measurement.fileSystem());
    }
    return terms;
  }

  private Section table(String quantity, Function<Measurement, String> cell, List<String> notes) {
    List<String> columns = all.stream().map(this::column).distinct().toList();
    var rows = new ArrayList<List<String>>();
    for (String log : all.stream().map(m -> m.job().label()).distinct().toList()) {
      var row = new ArrayList<>(List.of(log));
      for (String column : columns) {
        row.add(
            all.stream()
                .filter(m -> m.job().label().equals(log) && column(m).equals(column))
                .map(cell)
                .findFirst()
                .orElse(""));
      }
      rows.add(row);
    }
    return new Section(Stream.concat(Stream.of(quantity), columns.stream()).toList(), rows, notes);
  }
}
