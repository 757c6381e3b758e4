package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.UnavailableException;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Measures jobs in one folder. Those with the same load take turns, so that a drift of the machine
 * hits them alike.
 */
public final class Race {
  /** Explains the columns of {@link Measurement#table}. */
  public static final String LEGEND =
      "'nvlog is' gives nvlog's rate as a multiple of the row's. Times are in nanoseconds.";

  /** Rare enough to cost under a nanosecond each, and prime, so as to beat with nothing. */
  static final int TIME_EVERY = 61;

  private static final int TIME_EVERY_WHEN_DELAYED = 7;

  private final Map<Contender, String> skipped = new EnumMap<>(Contender.class);
  private final Effort effort;
  private final Scratch folder;
  private final boolean dax;

  /** Prepares a race in a folder, which is on real persistent memory if {@code dax} says so. */
  public Race(Effort effort, Scratch folder, boolean dax) {
    this.effort = effort;
    this.folder = folder;
    this.dax = dax;
  }

  /**
   * Returns a measurement for each job whose contender can run here. A job that is listed twice
   * gets twice the forks.
   */
  public List<Measurement> run(List<Job> jobs) throws IOException {
    var heats =
        jobs.stream()
            .collect(Collectors.groupingBy(Job::load, LinkedHashMap::new, Collectors.toList()));
    var measurements = new ArrayList<Measurement>();
    String fileSystem = folder.fileSystem();
    int started = 0;
    for (List<Job> heat : heats.values()) {
      System.err.printf("[%d/%d] %s%n", ++started, heats.size(), heat.getFirst().load());
      var trials = new LinkedHashMap<Job, Trial>();
      for (int round = 0; round < effort.rounds; round++) {
        heat.forEach(job -> measure(job, trials.computeIfAbsent(job, this::trial)));
      }
      trials.forEach(
          (job, trial) -> {
            if (!skipped.containsKey(job.contender())) {
              measurements.add(new Measurement(job, fileSystem, trial.timing()));
            }
          });
    }
    return measurements;
  }

  /** Returns a sentence for each contender that could not run, with the reason. */
  public List<String> skipped() {
    return skipped.entrySet().stream()
        .map(entry -> "Skipped %s: %s.".formatted(entry.getKey().label(), entry.getValue()))
        .toList();
  }

  private void measure(Job job, Trial trial) {
    if (skipped.containsKey(job.contender())) {
      return;
    }
    try {
      trial.measure(effort.iterationMillis);
    } catch (UnavailableException e) {
      skipped.put(job.contender(), String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
    }
  }

  private Trial trial(Job job) {
    return new Trial(
        job.label(),
        AppendBenchmark.class,
        job.threads(),
        Map.of(
            "contender", job.contender(),
            "size", job.size(),
            "records", job.records(),
            "policy", job.policy(),
            "latencyNanos", job.latencyNanos(),
            "folder", folder.path(),
            "dax", dax,
            "ringMib", effort.ringMib(),
            "timeEvery", timeEvery(job)));
  }

  /** Slow commits are few, and can bear the clock. */
  private static int timeEvery(Job job) {
    if (job.contender().syncsDisk()) {
      return 1;
    }
    return job.latencyNanos() > 0 ? TIME_EVERY_WHEN_DELAYED : TIME_EVERY;
  }
}
