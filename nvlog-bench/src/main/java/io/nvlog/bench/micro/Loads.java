package io.nvlog.bench.micro;

import io.nvlog.FlushPolicy;
import io.nvlog.bench.contender.Contender;
import java.util.ArrayList;
import java.util.List;

/**
 * Every combination of some thread counts, sizes and emulated write latencies.
 *
 * @param records how many records one commit has
 */
public record Loads(
    List<Integer> threadCounts, List<Integer> sizes, int records, List<Integer> latenciesNanos) {
  /** Returns single appends, with no added latency. */
  public static Loads appends(List<Integer> threadCounts, List<Integer> sizes) {
    return new Loads(threadCounts, sizes, 1, List.of(0));
  }

  /** Puts each contender under each load. nvlog runs a transaction under both flush policies. */
  public List<Job> jobs(List<Contender> contenders) {
    var jobs = new ArrayList<Job>();
    for (int latency : latenciesNanos) {
      for (int size : sizes) {
        for (int threads : threadCounts) {
          for (Contender contender : contenders) {
            jobs.add(new Job(contender, threads, size, records, FlushPolicy.ON_COMMIT, latency));
            if (records > 1 && contender.kind() == Contender.Kind.NVLOG) {
              jobs.add(new Job(contender, threads, size, records, FlushPolicy.ON_INSERT, latency));
            }
          }
        }
      }
    }
    return jobs;
  }
}
