package io.nvlog.bench.report;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Differential;
import io.nvlog.bench.micro.Effort;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.micro.Race;
import io.nvlog.bench.oltp.Comparison;
import io.nvlog.bench.oltp.Findings;
import io.nvlog.bench.oltp.FindingsTable;
import io.nvlog.bench.oltp.Plan;
import io.nvlog.bench.oltp.Prices;
import io.nvlog.bench.scenario.AllocationCommand;
import io.nvlog.bench.scenario.ArchiveCommand;
import io.nvlog.bench.scenario.RecoveryCommand;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Section;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Runs the parts of the report. */
record Laboratory(
    MemoryOptions memory, DiskOption disk, Effort effort, Prices prices, boolean quick) {
  Figures run(Part part) throws IOException, InterruptedException, SQLException {
    var sweeps = new Sweeps(Contender.nvlog(memory.medium()), quick);
    return switch (part) {
      case THREADS -> race(sweeps.threads(), List.of());
      case SIZES -> race(sweeps.sizes(), List.of());
      case TRANSACTIONS -> race(sweeps.transactionsInMemory(), sweeps.transactionsOnDisk());
      case LATENCY -> race(sweeps.latency(), List.of());
      case FILE -> race(List.of(), sweeps.file());
      case PAGE_CACHE -> race(sweeps.pageCacheInMemory(), sweeps.pageCacheOnDisk());
      case DIFFERENTIAL ->
          Figures.of(
              Differential.measure(effort, memory, quick ? List.of(16) : List.of(16, 128, 1024)));
      case ALLOCATION -> allocation();
      case RECOVERY ->
          Figures.of(new RecoveryCommand(disk, quick ? 20 : 100, quick ? 1 : 2).measure());
      case ARCHIVE ->
          Figures.of(
              new ArchiveCommand(memory, disk, quick ? List.of() : List.of(100, 400), quick ? 1 : 2)
                  .measure());
      case OLTP -> oltp();
    };
  }

  private Figures race(List<Job> inMemory, List<Job> onDisk) throws IOException {
    var measurements = new ArrayList<Measurement>();
    var notes = new LinkedHashSet<String>();
    if (!inMemory.isEmpty()) {
      try (Scratch folder = memory.scratch(effort.ringBytes())) {
        if (inMemory.getFirst().contender() != Contender.NVLOG_PAGE_CACHE) {
          notes.add(memory.verify(folder));
        }
        var race = new Race(effort, folder, memory.isDax());
        measurements.addAll(race.run(inMemory));
        notes.addAll(race.skipped());
      }
    }
    if (!onDisk.isEmpty()) {
      try (Scratch folder = disk.scratch(effort.ringBytes())) {
        notes.add(
            folder.isVolatile()
                ? "The folder given as the disk is in RAM, where a sync does nothing."
                : "The disk has " + folder.fileSystem() + ".");
        var race = new Race(effort, folder, false);
        measurements.addAll(race.run(onDisk));
        notes.addAll(race.skipped());
      }
    }
    List<Section> sections = new Pivot(measurements).sections(List.copyOf(notes));
    return new Figures(measurements, List.of(), Map.of(), sections);
  }

  private Figures allocation() throws IOException, InterruptedException {
    var counts = new AllocationCommand(memory, disk, quick ? 250 : 500).measure();
    return new Figures(List.of(), List.of(), counts.perAppend(), List.of(counts.section()));
  }

  private Figures oltp() throws IOException, SQLException {
    Plan plan = quick ? Plan.quick() : Plan.full();
    Findings findings = Comparison.run(plan, prices, disk, memory, System.err::println);
    if (!findings.problems().isEmpty()) {
      throw new BenchException("a check failed: " + String.join("; ", findings.problems()));
    }
    Section section =
        FindingsTable.of(findings).section(FindingsTable.notes(findings).toArray(String[]::new));
    return new Figures(List.of(), findings.results(), Map.of(), List.of(section));
  }
}
