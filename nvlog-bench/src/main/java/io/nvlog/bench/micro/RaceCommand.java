package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Releases;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that run a {@link Race} share. */
abstract class RaceCommand implements Callable<Integer> {
  @Mixin private final Effort effort = new Effort(100, 10);
  @Mixin private final Releases releases = new Releases();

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

  @Option(names = "--virtual", description = "The writers are virtual threads.")
  boolean virtual;

  RaceCommand(List<Integer> threadCounts, int size) {
    this.threadCounts = new ArrayList<>(threadCounts);
    this.sizes = new ArrayList<>(List.of(size));
  }

  /** Returns a heat for each combination of the options. */
  final List<Heat> heats(boolean onDisk, int records, List<Integer> latencies, Contender... usual) {
    var heats = new ArrayList<Heat>();
    for (int latency : latencies) {
      for (int size : sizes) {
        for (int threads : threadCounts) {
          var load = new Load(threads, virtual, records, size, latency);
          List<Job> jobs =
              Job.all(chosen.isEmpty() ? List.of(usual) : chosen, releases.names(), load);
          heats.add(
              new Heat(load.describe(), onDisk, jobs.stream().flatMap(this::styles).toList()));
        }
      }
    }
    return heats.stream().distinct().toList();
  }

  private Stream<Job> styles(Job job) {
    return job.isCurrent() && job.load().records() > 1
        ? Stream.of(job, job.in(Style.ON_INSERT), job.in(Style.BATCH))
        : Stream.of(job);
  }

  /** Runs the heats, and prints their table. */
  final int race(List<Heat> heats, MemoryOptions memory, DiskOption disk) throws IOException {
    var race = new Race(effort, releases, memory, disk);
    List<Measurement> measurements = race.run(heats);
    var notes = new ArrayList<>(List.of(Measurement.LEGEND));
    notes.addAll(race.notes());
    Measurement.table(measurements).print(notes.toArray(String[]::new));
    return measurements.isEmpty() ? 1 : 0;
  }
}
