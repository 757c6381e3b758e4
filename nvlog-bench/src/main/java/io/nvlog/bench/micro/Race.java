package io.nvlog.bench.micro;

import io.nvlog.bench.contender.UnavailableException;
import io.nvlog.bench.micro.Runner.Order;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;

/**
 * Measures heats. Each job of a heat gets a JVM of its own, and once all are warm they take short
 * turns, so that a drift of the machine hits them alike.
 */
public final class Race {
  private final Set<String> notes;
  private final Effort effort;
  private final Releases releases;
  private final MemoryOptions memory;
  private final DiskOption disk;

  /** Takes the options of a command, and the set that gets notes on what ran where. */
  public Race(
      Effort effort, Releases releases, MemoryOptions memory, DiskOption disk, Set<String> notes) {
    this.notes = notes;
    this.effort = effort;
    this.releases = releases;
    this.memory = memory;
    this.disk = disk;
  }

  /** Returns a measurement for each job that can run here. */
  public List<Measurement> run(List<Heat> heats) throws IOException {
    var measurements = new ArrayList<Measurement>();
    for (Heat heat : heats) {
      long bytes = heat.jobs().size() * effort.ringBytes();
      try (Scratch folder = heat.onDisk() ? disk.scratch(bytes) : memory.scratch(bytes)) {
        notePlace(heat, folder);
        System.err.printf("[%d/%d] %s%n", heats.indexOf(heat) + 1, heats.size(), heat.name());
        var tallies = new LinkedHashMap<Job, Measurement>();
        for (int round = 0; round < effort.rounds; round++) {
          round(heat, folder, tallies);
        }
        measurements.addAll(tallies.values());
      }
    }
    return measurements;
  }

  private void notePlace(Heat heat, Scratch folder) throws IOException {
    if (heat.onDisk()) {
      notes.add(
          folder.isVolatile()
              ? "The folder given as the disk is in RAM, where a sync does nothing."
              : "The disk has " + folder.fileSystem() + ".");
    } else if (heat.jobs().stream().anyMatch(job -> job.contender().standsForPmem())) {
      notes.add(memory.verify(folder));
    }
  }

  private void round(Heat heat, Scratch parent, Map<Job, Measurement> tallies) throws IOException {
    var runners = new LinkedHashMap<Job, RunnerJvm>();
    try (Scratch folder = Scratch.in(parent.path(), 0)) {
      try {
        start(heat, folder.path(), runners);
        takeTurns(heat, runners, tallies);
      } finally {
        runners.values().forEach(RunnerJvm::close);
      }
    }
  }

  private void start(Heat heat, Path folder, Map<Job, RunnerJvm> runners) throws IOException {
    List<Job> jobs = heat.jobs().stream().distinct().toList();
    for (Job job : jobs) {
      var brief =
          new Runner.Brief(
              job,
              folder.resolve("log-" + runners.size()).toString(),
              effort.ringBytes(),
              memory.isDax() && !heat.onDisk(),
              (long) effort.turnMillis * heat.stretch());
      runners.put(job, new RunnerJvm(brief, releases.jarsOf(job.release()), effort.jvmOptions));
    }
    for (var all = runners.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Job, RunnerJvm> runner = all.next();
      try {
        runner.getValue().answer();
      } catch (UnavailableException e) {
        String reason = String.valueOf(e.getMessage()).replaceFirst("\\.$", "");
        notes.add("Skipped %s: %s.".formatted(runner.getKey().label(), reason));
        runner.getValue().close();
        all.remove();
      }
    }
  }

  private void takeTurns(
      Heat heat, SequencedMap<Job, RunnerJvm> runners, Map<Job, Measurement> tallies)
      throws IOException {
    Function<Job, Measurement> tally =
        job -> tallies.computeIfAbsent(job, _ -> new Measurement(heat, job));
    for (RunnerJvm runner : runners.values()) {
      runner.order(Order.WARM_UP);
    }
    int turns = heat.stretch() > 2 ? Math.ceilDiv(effort.turns, 2) : effort.turns;
    for (int turn = 0; turn < turns; turn++) {
      // Back and forth, so that none always follows the same neighbour.
      for (var runner : (turn % 2 == 0 ? runners : runners.reversed()).entrySet()) {
        String answer = runner.getValue().order(Order.TURN);
        tally.apply(runner.getKey()).add(Runner.JSON.fromJson(answer, Turn.class));
      }
    }
    for (var runner : runners.entrySet()) {
      String answer = runner.getValue().order(Order.FINISH);
      tally.apply(runner.getKey()).add(Runner.JSON.fromJson(answer, Runner.Finish.class));
    }
    runners.values().forEach(RunnerJvm::awaitExit);
  }
}
