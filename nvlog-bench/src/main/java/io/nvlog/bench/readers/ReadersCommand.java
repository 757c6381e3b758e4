package io.nvlog.bench.readers;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.ratio;

import io.nvlog.Medium;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures an {@link Audience} on each medium, and the replay of an {@link Interleaving}. */
@Command(
    name = "readers",
    description = "What subscriptions and a follower cost a writer, and replay from the archive.")
public final class ReadersCommand implements Callable<Integer> {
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
  public Integer call() throws IOException, InterruptedException {
    var table =
        new Table(
            "medium", "p99 alone", "with 8 readers", "with a follower", "its delay", "% of a core");
    String caveat;
    try (Scratch folder = memory.scratch(ROOM)) {
      caveat = memory.verify(folder);
      addRow(table, folder, memory.medium());
    }
    try (Scratch folder = disk.scratch(2 * ROOM)) {
      addRow(table, folder, Medium.PAGE_CACHE);
      addRow(table, folder, Medium.FILE);
      table.print(
          "One writer appends 256 B, %d times a second. The follower's delay is the median from the"
                  .formatted(rate)
              + " start of an append, and its share of a core is when idle.",
          caveat);
      printReplays(folder);
    }
    return 0;
  }

  private void addRow(Table table, Scratch folder, Medium medium)
      throws IOException, InterruptedException {
    System.err.println("Readers on " + medium);
    var audience = new Audience(rate, millis, acknowledgeEvery);
    audience.measure(folder.path().resolve(medium.name()), medium, turns, 4 * millis);
    double alone = audience.alone.median();
    table.row(
        medium.name(),
        duration(alone),
        ratio(audience.withReaders.median(), alone),
        ratio(audience.withFollower.median(), alone),
        duration(audience.followerDelay.median()),
        decimal(100 * audience.idleShare));
  }

  private void printReplays(Scratch folder) throws IOException {
    try (var one = new Interleaving(folder.path(), 1, records);
        var many = new Interleaving(folder.path(), INTERLEAVED, records)) {
      var ofOne = new Samples();
      var ofMany = new Samples();
      for (int turn = 0; turn < turns; turn++) {
        ofOne.add(one.replayNanos());
        ofMany.add(many.replayNanos());
      }
      var table = new Table("transactions", "replay", "ratio");
      table.row("1", duration(ofOne.median()), "");
      table.row(
          Table.whole(INTERLEAVED),
          duration(ofMany.median()),
          ratio(ofMany.median(), ofOne.median()));
      table.print("From an archive of %d MiB in the page cache.".formatted(many.bytes() >> 20));
    }
  }
}
