package io.nvlog.bench.support;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a {@link Study} found. It adds to these collections as it goes.
 *
 * @param sections its tables
 * @param notes the sentences that must stand beside its figures, wherever they are shown
 * @param series the rates of logs that took turns, which the report lays out and plots
 * @param readings other numbers that the report's goals refer to, by name
 */
public record Figures(
    List<Section> sections, Set<String> notes, List<Series> series, Map<String, Double> readings) {

  /** Starts with none. */
  public Figures() {
    this(new ArrayList<>(), new LinkedHashSet<>(), new ArrayList<>(), new LinkedHashMap<>());
  }

  /** Adds a table, with the sentences that explain it. */
  public void add(Table table, String... legend) {
    sections.add(table.section(legend));
  }

  /** Adds all that another study found. */
  public void addAll(Figures more) {
    sections.addAll(more.sections);
    notes.addAll(more.notes);
    series.addAll(more.series);
    readings.putAll(more.readings);
  }

  /** Returns the tables as Markdown, each followed by an empty line. */
  public String tables() {
    return sections.stream().map(one -> one.markdown() + "\n").collect(Collectors.joining());
  }
}
