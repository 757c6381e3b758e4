package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that run {@link AppendBenchmark} share. */
abstract class RaceCommand implements Callable<Integer> {
  @Mixin final Effort effort;

  @Option(
      names = "--logs",
      split = ",",
      paramLabel = "NAME",
      description = "The contenders, in place of the usual ones: ${COMPLETION-CANDIDATES}.")
  private List<Contender> chosen = new ArrayList<>();

  @Option(
      names = "--threads",
      split = ",",
      paramLabel = "N",
      converter = Positive.class,
      description = "Thread counts. Default: ${DEFAULT-VALUE}.")
  List<Integer> threadCounts;

  @Option(
      names = {"--sizes", "--size"},
      split = ",",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "Record sizes. Default: ${DEFAULT-VALUE}.")
  List<Integer> sizes;

  RaceCommand(Effort effort, List<Integer> threadCounts, int size) {
    this.effort = effort;
    this.threadCounts = new ArrayList<>(threadCounts);
    this.sizes = new ArrayList<>(List.of(size));
  }

  final List<Contender> contenders(Contender... usual) {
    return chosen.isEmpty() ? List.of(usual) : chosen;
  }

  /** Runs the jobs, and prints their table with a sentence on where they ran. */
  final int race(List<Job> jobs, Scratch folder, boolean dax, String place) throws IOException {
    var race = new Race(effort, folder, dax);
    List<Measurement> measurements = race.run(jobs);
    var notes = new ArrayList<>(List.of(Race.LEGEND, place));
    notes.addAll(race.skipped());
    Measurement.table(measurements).print(notes.toArray(String[]::new));
    return measurements.isEmpty() ? 1 : 0;
  }
}
