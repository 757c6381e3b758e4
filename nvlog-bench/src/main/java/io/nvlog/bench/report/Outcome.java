package io.nvlog.bench.report;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * One run of one part, as its JSON file has it.
 *
 * @param started an ISO 8601 instant
 * @param machine the processor, its cores, the OS and the JDK
 * @param dax whether the persistent memory was real
 */
public record Outcome(
    Part part,
    boolean quick,
    String started,
    long seconds,
    String machine,
    boolean dax,
    Figures figures) {
  /** Returns what must be said beside figures that come from several outcomes. */
  static List<String> smallPrint(Collection<Outcome> outcomes) {
    return Stream.concat(
            outcomes.stream().map(Outcome::memory), outcomes.stream().map(Outcome::conditions))
        .distinct()
        .toList();
  }

  /** Returns what must be said beside its figures about how they were measured. */
  public String conditions() {
    return machine + (quick ? " A quick run: the figures are rough." : "");
  }

  /** Returns what must be said beside a figure from persistent memory. */
  public String memory() {
    return dax
        ? "Real persistent memory."
        : "Emulated PMEM is DRAM with real flush instructions; it does not survive a power loss.";
  }
}
