package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.Medium;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Study;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures {@link Idle} logs on each medium. They do no I/O, so all their files are in memory. */
@Command(name = "idle", description = "The processor time and the threads of many idle logs.")
public final class IdleCommand extends Study {
  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final Releases releases = new Releases();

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

  @Override
  protected void measure(Figures figures) throws IOException, InterruptedException {
    var table = new Table("log", "medium", "% of a core", "threads");
    for (Medium medium : List.of(memory.medium(), Medium.PAGE_CACHE, Medium.FILE)) {
      for (String release : releases.names()) {
        try (Scratch folder = memory.scratch(2 * Idle.RING_BYTES * count)) {
          if (medium == memory.medium()) {
            figures.notes().add(memory.verify(folder));
          }
          String log = ("nvlog " + release).strip();
          System.err.println("Watching idle logs: " + log + " on " + medium);
          Idle idle = Idle.measure(releases.jarsOf(release), medium, folder.path(), count, millis);
          table.row(log, medium.name(), decimal(idle.corePercent()), whole(idle.threads()));
          if (release.equals(Releases.CURRENT)) {
            figures.readings().put(medium + ": % of a core", idle.corePercent());
            figures.readings().put(medium + ": threads", (double) idle.threads());
          }
        }
      }
    }
    figures.add(table, "The cost of all " + count + " logs together, in one JVM.");
  }
}
