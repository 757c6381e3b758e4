package io.nvlog.bench.backup;

import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.ratio;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Study;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times backups and restores in turns with {@code cp}, and a writer with and without a backup. */
@Command(
    name = "backup",
    description = "Backups and restores beside cp, and their cost to a writer.")
public final class BackupCommand extends Study {
  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--mebibytes",
      paramLabel = "N",
      converter = Positive.class,
      description = "The size of the log. Default: ${DEFAULT-VALUE}.")
  int mebibytes = 1024;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "The length of a record. Default: ${DEFAULT-VALUE}.")
  int size = 256;

  @Option(
      names = "--turns",
      paramLabel = "N",
      converter = Positive.class,
      description = "How often to measure. Default: ${DEFAULT-VALUE}.")
  int turns = 3;

  @Option(
      names = "--writer",
      paramLabel = "MEDIUM",
      split = ",",
      description = "Measures a paced writer on these media, and not the speed of copying.")
  List<Medium> writers = List.of();

  @Option(
      names = "--to",
      paramLabel = "DIR",
      description = "Where the backups beside a writer go. Default: the log's disk.")
  @Nullable Path to;

  @Override
  protected void measure(Figures figures) throws Exception {
    try (Scratch home = disk.scratch(3 * bytes())) {
      try (NvLog log = builder(home).medium(Medium.PAGE_CACHE).open()) {
        byte[] payload = new byte[size];
        new SplittableRandom(1).nextBytes(payload);
        while (log.endLsn() < bytes()) {
          log.append(payload);
        }
        log.archiveNow();
      }
      if (writers.isEmpty()) {
        timeCopies(home, figures);
      } else {
        timeWriters(home, figures);
      }
    }
  }

  private long bytes() {
    return (long) mebibytes << 20;
  }

  private static NvLogBuilder builder(Scratch folder) {
    return NvLog.builder(folder.path().resolve("log")).archiveTo(folder.path().resolve("archive"));
  }

  private void timeCopies(Scratch home, Figures figures) throws IOException, InterruptedException {
    Samples copies = new Samples();
    Samples backups = new Samples();
    Samples restores = new Samples();
    try (NvLog log = builder(home).open()) {
      for (int turn = 0; turn < turns; turn++) {
        try (Scratch copy = disk.scratch(bytes())) {
          copies.add(timeCp(home.path().resolve("archive"), copy.path()));
        }
        try (Scratch backup = disk.scratch(bytes());
            Scratch away = disk.scratch(bytes())) {
          long start = System.nanoTime();
          log.backupTo(backup.path());
          backups.add(System.nanoTime() - start);
          start = System.nanoTime();
          builder(away).restoreFrom(backup.path()).open().close();
          restores.add(System.nanoTime() - start);
        }
      }
    }
    figures
        .readings()
        .put("backup of " + mebibytes + " MiB / cp", backups.median() / copies.median());
    figures
        .readings()
        .put("restore of " + mebibytes + " MiB / cp", restores.median() / copies.median());
    var table = new Table(mebibytes + " MiB", "time", "against cp");
    table.row("cp and sync", duration(copies.median()), "");
    table.row("backup", duration(backups.median()), ratio(backups.median(), copies.median()));
    table.row(
        "restore and open", duration(restores.median()), ratio(restores.median(), copies.median()));
    figures.add(
        table,
        "Medians of %d, with records of %d bytes and a heap of %d MiB."
            .formatted(turns, size, Runtime.getRuntime().maxMemory() >> 20));
  }

  private static long timeCp(Path from, Path to) throws IOException, InterruptedException {
    String script = "cp --reflink=never \"$1\"/*.nvseg \"$2\" && sync \"$2\"/* \"$2\"";
    long start = System.nanoTime();
    Process cp =
        new ProcessBuilder("sh", "-c", script, "sh", from.toString(), to.toString())
            .inheritIO()
            .start();
    if (cp.waitFor() != 0) {
      throw new BenchException("cp or sync failed; this needs those of GNU coreutils");
    }
    return System.nanoTime() - start;
  }

  private void timeWriters(Scratch home, Figures figures) throws Exception {
    var table =
        new Table("medium", "p99 alone", "p99 during a backup", "ratio", "the backup takes");
    for (Medium medium : writers) {
      Samples alone = new Samples();
      Samples beside = new Samples();
      Samples backups = new Samples();
      try (NvLog log = builder(home).medium(medium).open()) {
        var writer = new PacedWriter(log, new byte[size]);
        writer.warmUp();
        for (int turn = 0; turn < turns; turn++) {
          try (Scratch backup = to == null ? disk.scratch(bytes()) : Scratch.in(to, bytes())) {
            long nanos = writer.during(() -> log.backupTo(backup.path()), beside);
            backups.add(nanos);
            writer.alone(nanos, alone);
          }
        }
      }
      double base = alone.median();
      double during = beside.median();
      figures.readings().put(medium + ": p99 during a backup / alone", during / base);
      table.row(
          medium.name(),
          duration(base),
          duration(during),
          ratio(during, base),
          duration(backups.median()));
    }
    figures.add(
        table,
        "One writer appends %d bytes %d times a second. Medians of %d turns, each with a full backup of %d MiB."
            .formatted(size, PacedWriter.PER_SECOND, turns, mebibytes));
    if (writers.contains(Medium.EMULATED_PMEM)) {
      figures
          .notes()
          .add("Emulated PMEM is DRAM, and here it is the page cache of the log's disk.");
    }
  }
}
