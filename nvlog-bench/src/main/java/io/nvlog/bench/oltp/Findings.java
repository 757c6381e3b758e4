package io.nvlog.bench.oltp;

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

  /** Returns one result, if the plan had it. */
  public Optional<Result> find(Case load, Configuration configuration) {
    return results.stream()
        .filter(result -> result.asCase().equals(load) && result.configuration() == configuration)
        .findFirst();
  }
}
