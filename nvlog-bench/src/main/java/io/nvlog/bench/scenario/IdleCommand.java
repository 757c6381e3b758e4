package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.Medium;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures {@link Idle} logs on each medium. They do no I/O, so all their files are in memory. */
@Command(name = "idle", description = "The processor time and the threads of many idle logs.")
public final class IdleCommand implements Callable<Integer> {
  @Mixin private final MemoryOptions memory;
  @Mixin private final Releases releases;

  @Option(
      names = "--count",
      paramLabel = "N",
      converter = Positive.class,
      description = "How many logs to open. Default: ${DEFAULT-VALUE}.")
  int count = 500;

  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "How long to watch them. Default: ${DEFAULT-VALUE}.")
  int millis = 1000;

  IdleCommand() {
    this(new MemoryOptions(), new Releases());
  }

  /** Takes the options from another command. */
  public IdleCommand(MemoryOptions memory, Releases releases) {
    this.memory = memory;
    this.releases = releases;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    section(measure()).print();
    return 0;
  }

  /** Measures each version on each medium. */
  public List<Idle> measure() throws IOException, InterruptedException {
    var all = new ArrayList<Idle>();
    for (Medium medium : List.of(memory.medium(), Medium.PAGE_CACHE, Medium.FILE)) {
      for (String release : releases.names()) {
        try (Scratch folder = memory.scratch(2 * Idle.RING_BYTES * count)) {
          if (medium == memory.medium()) {
            memory.verify(folder);
          }
          System.err.println(("Watching idle logs: " + medium + " " + release).strip());
          all.add(Idle.measure(releases, release, medium, folder.path(), count, millis));
        }
      }
    }
    return all;
  }

  /** Lays out what {@link #measure} returned. */
  public Section section(List<Idle> all) {
    var table = new Table("log", "medium", "% of a core", "threads");
    for (Idle idle : all) {
      table.row(
          ("nvlog " + idle.release()).strip(),
          idle.medium().name(),
          decimal(idle.corePercent()),
          whole(idle.threads()));
    }
    return table.section("The cost of all " + count + " logs together, in one JVM.");
  }
}
