package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.rounded;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.support.Section;
import java.util.ArrayList;
import java.util.List;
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

  /** Returns the table, with a note on the loads before the given ones. */
  Section section(List<String> moreNotes) {
    List<String> columns = all.stream().map(this::column).distinct().toList();
    var rows = new ArrayList<List<String>>();
    for (String log : all.stream().map(m -> m.job().label()).distinct().toList()) {
      var row = new ArrayList<>(List.of(log));
      for (String column : columns) {
        row.add(
            all.stream()
                .filter(m -> m.job().label().equals(log) && column(m).equals(column))
                .map(Pivot::cell)
                .findFirst()
                .orElse(""));
      }
      rows.add(row);
    }
    var notes = new ArrayList<>(moreNotes);
    if (!commonTerms.isEmpty()) {
      notes.addFirst("All with " + String.join(", ", commonTerms) + ".");
    }
    var headings = Stream.concat(Stream.of("commits a second (p99.9)"), columns.stream()).toList();
    return new Section(headings, rows, notes);
  }

  private static String cell(Measurement one) {
    if (one.job().contender() == Contender.BARE_STREAM) {
      return whole(one.bytesPerSecond() / 1e6) + " MB/s";
    }
    return rounded(one.perSecond()) + " (" + duration((double) one.timing().p999()) + ")";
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
    var terms = new ArrayList<>(List.of(measurement.job().load().describe().split(", ", -1)));
    if (measurement.job().load().latencyNanos() == 0
        && all.stream().anyMatch(other -> other.job().load().latencyNanos() > 0)) {
      terms.add("+0 ns");
    }
    if (all.stream().anyMatch(other -> !other.fileSystem().equals(measurement.fileSystem()))) {
      terms.add(measurement.fileSystem());
    }
    return terms;
  }
}
