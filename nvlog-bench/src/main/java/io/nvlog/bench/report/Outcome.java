package io.nvlog.bench.report;

import io.nvlog.bench.support.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One run of one part, as its JSON file has it.
 *
 * @param started an ISO 8601 instant
 * @param machine the processor, its cores, the OS and the JDK
 * @param commands the command lines that ran, without the options that name folders
 */
public record Outcome(
    Part part,
    boolean quick,
    String started,
    long seconds,
    String machine,
    List<String> commands,
    Figures figures) {

  /** Returns what must be said beside its figures. */
  public List<String> smallPrint() {
    var lines = new ArrayList<>(figures.notes());
    lines.add(machine + (quick ? " A quick run: the figures are rough." : ""));
    return lines;
  }

  /** Returns its rates, arranged by load and by log. */
  public Pivot pivot() {
    return new Pivot(figures.series());
  }

  /** Returns its tables as the manual shows them, with their conditions and their commands. */
  String markdown() {
    String unit = part.name().startsWith("DERBY") ? "transactions" : "commits";
    // A virtual disk's pauses can decide p99.9 for every log alike.
    boolean withP99 = part == Part.FILE || part == Part.VIRTUAL;
    String tables = figures.series().isEmpty() ? figures.tables() : pivot().markdown(unit, withP99);
    return tables
        + String.join("\n", smallPrint())
        + commands.stream().collect(Collectors.joining("\nbench ", "\n\n```sh\nbench ", "\n```\n"));
  }
}
