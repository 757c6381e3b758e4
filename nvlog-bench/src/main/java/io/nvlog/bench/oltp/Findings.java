package io.nvlog.bench.oltp;

import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.Series;
import io.nvlog.bench.support.Series.Role;
import java.util.List;
import java.util.Optional;

/**
 * All that a {@link Comparison} found.
 *
 * @param results by workload, then case, then configuration
 * @param problems the consistency checks that failed; with any, the results are void
 * @param notes the sentences that must stand beside the figures
 */
public record Findings(List<Result> results, List<String> problems, List<String> notes) {
  /** Copies the lists. */
  public Findings {
    results = List.copyOf(results);
    problems = List.copyOf(problems);
    notes = List.copyOf(notes);
  }

  /** Adds the results, unless a check failed. */
  void addTo(Figures figures) {
    if (!problems.isEmpty()) {
      throw new BenchException("a check FAILED: " + String.join("; ", problems));
    }
    figures.add(FindingsTable.of(this), FindingsTable.legend().toArray(String[]::new));
    figures.notes().addAll(notes);
    results.forEach(result -> figures.series().add(series(result)));
  }

  private static Series series(Result result) {
    String load =
        result.benchmark().label()
            + (result.benchmark() == Benchmark.TATP ? ", " + result.readPercent() + "% reads" : "")
            + (result.clients() == 1 ? ", 1 client" : ", " + result.clients() + " clients");
    Configuration log = result.configuration();
    Role role = log.usesNvlog() ? Role.NVLOG : Role.PEER;
    return new Series(
        load,
        log.label(),
        role,
        result.rounds(),
        result.p99Micros() * 1e3,
        result.p999Micros() * 1e3);
  }

  /** Returns one result, if the plan had it. */
  public Optional<Result> find(Case load, Configuration configuration) {
    return results.stream()
        .filter(result -> result.asCase().equals(load) && result.configuration() == configuration)
        .findFirst();
  }
}
