package io.nvlog.bench.readers;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.ratio;

import io.nvlog.Medium;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Study;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures an {@link Audience} on each medium, and the replay of an {@link Interleaving}. */
@Command(
    name = "readers",
    description = "What subscriptions and a follower cost a writer, and replay from the archive.")
public final class ReadersCommand extends Study {
  private static final long ROOM = 200L << 20;
  private static final int INTERLEAVED = 2000;

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--rate",
      paramLabel = "N",
      converter = Positive.class,
      description = "The writer's appends a second. Default: ${DEFAULT-VALUE}.")
  int rate = 2000;

  @Option(
      names = "--acknowledge-every",
      paramLabel = "N",
      converter = Positive.class,
      description =
          "How many records a reader takes for each acknowledgement. Default: ${DEFAULT-VALUE}.")
  int acknowledgeEvery = 500;

  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "The length of a turn. Default: ${DEFAULT-VALUE}.")
  int millis = 500;

  @Option(
      names = "--turns",
      paramLabel = "N",
      converter = Positive.class,
      description = "How many turns each figure is the median of. Default: ${DEFAULT-VALUE}.")
  int turns = 7;

  @Option(
      names = "--records",
      paramLabel = "N",
      converter = Positive.class,
      description = "How many records to replay. Default: ${DEFAULT-VALUE}.")
  int records = 294_000;

  @Override
  protected void measure(Figures figures) throws IOException, InterruptedException {
    var table =
        new Table(
            "medium",
            "writer's p99 alone",
            "with 8 subscriptions",
            "with a follower",
            "follower's delay",
            "idle follower's % of a core");
    String caveat;
    try (Scratch folder = memory.scratch(ROOM)) {
      caveat = memory.verify(folder);
      addRow(figures, table, folder, memory.medium());
    }
    try (Scratch folder = disk.scratch(2 * ROOM)) {
      addRow(figures, table, folder, Medium.PAGE_CACHE);
      addRow(figures, table, folder, Medium.FILE);
      figures.add(
          table,
          "One writer appends 256 B, %d times a second. The follower's delay is the median from the"
                  .formatted(rate)
              + " start of an append, and its share of a core is when idle.",
          caveat);
      timeReplays(figures, folder);
    }
  }

  private void addRow(Figures figures, Table table, Scratch folder, Medium medium)
      throws IOException, InterruptedException {
    System.err.println("Readers on " + medium);
    var audience = new Audience(rate, millis, acknowledgeEvery);
    audience.measure(folder.path().resolve(medium.name()), medium, turns, 4 * millis);
    double alone = audience.alone.median();
    figures
        .readings()
        .put(medium + ": p99 with 8 readers / alone", audience.withReaders.median() / alone);
    figures
        .readings()
        .put(medium + ": follower's delay in ms", audience.followerDelay.median() / 1e6);
    figures.readings().put(medium + ": idle follower's % of a core", 100 * audience.idleShare);
    table.row(
        medium.name(),
        duration(alone),
        ratio(audience.withReaders.median(), alone),
        ratio(audience.withFollower.median(), alone),
        duration(audience.followerDelay.median()),
        decimal(100 * audience.idleShare));
  }

  private void timeReplays(Figures figures, Scratch folder) throws IOException {
    try (var one = new Interleaving(folder.path(), 1, records);
        var many = new Interleaving(folder.path(), INTERLEAVED, records)) {
      var ofOne = new Samples();
      var ofMany = new Samples();
      for (int turn = 0; turn < turns; turn++) {
        ofOne.add(one.replayNanos());
        ofMany.add(many.replayNanos());
      }
      figures.readings().put("interleaved replay / plain replay", ofMany.median() / ofOne.median());
      var table = new Table("transactions", "replay", "ratio");
      table.row("1", duration(ofOne.median()), "");
      table.row(
          Table.whole(INTERLEAVED),
          duration(ofMany.median()),
          ratio(ofMany.median(), ofOne.median()));
      figures.add(
          table, "From an archive of %d MiB in the page cache.".formatted(many.bytes() >> 20));
    }
  }
}
