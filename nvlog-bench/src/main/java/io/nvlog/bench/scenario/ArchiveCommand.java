package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.bench.contender.NvLogTarget;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Payloads;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.RingOption;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Study;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
public final class ArchiveCommand extends Study {
  private static final int LAPS = 4;

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--rates",
      split = ",",
      paramLabel = "MB/S",
      converter = Positive.class,
      description =
          "Rates of log to offer, before one run with no pauses. Default: ${DEFAULT-VALUE}.")
  List<Integer> rates = new ArrayList<>(List.of(200, 400));

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "How often the two logs take turns. Default: ${DEFAULT-VALUE}.")
  int rounds = 3;

  @Mixin private final RingOption ring = new RingOption();

  private final byte[] payload = Payloads.of(256);

  @Override
  protected void measure(Figures figures) throws IOException {
    try (Scratch rings = memory.scratch(ring.bytes());
        Scratch archives = disk.scratch((LAPS + 2) * ring.bytes())) {
      figures.notes().add(memory.verify(rings));
      var table =
          new Table(
              "MB/s offered",
              "MB/s reached with an archive",
              "mean time (p99.9) without",
              "with an archive");
      for (int rate : rates) {
        addRow(whole(rate), rate * 1e6, rings, archives, table);
      }
      addRow("no limit", Double.POSITIVE_INFINITY, rings, archives, table);
      figures.add(
          table,
          "One thread appends 256 B, and the archive is on %s.".formatted(archives.fileSystem()));
    }
  }

  private void addRow(
      String offered, double bytesPerSecond, Scratch rings, Scratch archives, Table table)
      throws IOException {
    System.err.println("Measuring at MB/s: " + offered);
    var without = new ArrayList<PacedRun>();
    var with = new ArrayList<PacedRun>();
    for (int round = 0; round < rounds; round++) {
      try (Scratch folder = Scratch.in(rings.path(), 0)) {
        var builder = NvLogTarget.endless(fileIn(folder), ring.bytes(), memory.medium());
        without.add(run(builder, bytesPerSecond));
      }
      try (Scratch folder = Scratch.in(rings.path(), 0);
          Scratch archive = Scratch.in(archives.path(), 0)) {
        var builder =
            NvLog.builder(fileIn(folder))
                .capacity(ring.bytes())
                .medium(memory.medium())
                .archiveTo(archive.path().resolve("segments"));
        with.add(run(builder, bytesPerSecond));
      }
    }
    double reached = Samples.median(with, PacedRun::bytesPerSecond);
    table.row(offered, whole(reached / 1e6), times(without), times(with));
  }

  private static String times(List<PacedRun> runs) {
    return "%s (%s)"
        .formatted(
            duration(Samples.median(runs, PacedRun::nanosPerAppend)),
            duration(Samples.median(runs, PacedRun::p999)));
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
