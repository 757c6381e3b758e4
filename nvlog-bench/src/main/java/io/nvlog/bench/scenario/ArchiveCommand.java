package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.bench.contender.NvLogTarget;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Payloads;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.RingOption;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Measures what the archive costs a writer.
 *
 * <p>A writer on persistent memory outruns any one disk, so it is paced. The log with an archive
 * takes no checkpoints and gets several rings' worth: only the archive can have freed that space.
 */
@Command(
    name = "archive",
    description = "The speed of appends with and without the archive running.")
public final class ArchiveCommand implements Callable<Integer> {
  private static final int LAPS = 4;

  @Mixin private final MemoryOptions memory;
  @Mixin private final DiskOption disk;

  @Option(
      names = "--rates",
      split = ",",
      paramLabel = "MB/S",
      converter = Positive.class,
      description =
          "Rates of log to offer, before one run with no pauses. Default: ${DEFAULT-VALUE}.")
  List<Integer> rates;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "How often the two logs take turns. Default: ${DEFAULT-VALUE}.")
  int rounds;

  @Mixin private final RingOption ring = new RingOption();

  private final byte[] payload = Payloads.of(256);

  ArchiveCommand() {
    this(new MemoryOptions(), new DiskOption(), List.of(200, 400), 3);
  }

  /** Takes the options from another command. */
  public ArchiveCommand(MemoryOptions memory, DiskOption disk, List<Integer> rates, int rounds) {
    this.memory = memory;
    this.disk = disk;
    this.rates = new ArrayList<>(rates);
    this.rounds = rounds;
  }

  @Override
  public Integer call() throws IOException {
    measure().print();
    return 0;
  }

  /** Measures at each rate, and then with no pauses. */
  public Section measure() throws IOException {
    try (Scratch rings = memory.scratch(ring.bytes());
        Scratch archives = disk.scratch((LAPS + 2) * ring.bytes())) {
      String caveat = memory.verify(rings);
      var table =
          new Table(
              "offered MB/s", "reached MB/s", "ns without", "+/-", "ns with", "+/-", "speed kept");
      for (int rate : rates) {
        addRow(whole(rate), rate * 1e6, rings, archives, table);
      }
      addRow("no limit", Double.POSITIVE_INFINITY, rings, archives, table);
      return table.section(
          "The time in one 256 B append, from one thread, with the archive on %s."
              .formatted(archives.fileSystem()),
          "The disk kept up where the rate reached, with the archive, is the rate offered.",
          caveat);
    }
  }

  private void addRow(
      String offered, double bytesPerSecond, Scratch rings, Scratch archives, Table table)
      throws IOException {
    System.err.println("Measuring at MB/s: " + offered);
    var without = new Samples();
    var with = new Samples();
    var reached = new Samples();
    for (int round = 0; round < rounds; round++) {
      try (Scratch folder = Scratch.in(rings.path(), 0)) {
        var builder = NvLogTarget.endless(fileIn(folder), ring.bytes(), memory.medium());
        without.add(run(builder, bytesPerSecond).nanosPerAppend());
      }
      try (Scratch folder = Scratch.in(rings.path(), 0);
          Scratch archive = Scratch.in(archives.path(), 0)) {
        var builder =
            NvLog.builder(fileIn(folder))
                .capacity(ring.bytes())
                .medium(memory.medium())
                .archiveTo(archive.path().resolve("segments"));
        PacedRun run = run(builder, bytesPerSecond);
        with.add(run.nanosPerAppend());
        reached.add(run.bytesPerSecond());
      }
    }
    table.row(
        offered,
        whole(reached.median() / 1e6),
        whole(without.median()),
        without.spread(),
        whole(with.median()),
        with.spread(),
        ratio(without.median(), with.median()));
  }

  private PacedRun run(NvLogBuilder builder, double bytesPerSecond) throws IOException {
    try (NvLog log = builder.open()) {
      PacedRun.of(log, payload, ring.bytes(), bytesPerSecond); // the first lap faults the pages in
      return PacedRun.of(log, payload, LAPS * ring.bytes(), bytesPerSecond);
    }
  }

  private static Path fileIn(Scratch folder) {
    return folder.path().resolve("ring.nvlog");
  }
}
