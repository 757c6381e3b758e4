package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.duration;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.micro.Effort;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.micro.Race;
import io.nvlog.bench.oltp.Comparison;
import io.nvlog.bench.oltp.Findings;
import io.nvlog.bench.oltp.Plan;
import io.nvlog.bench.oltp.Prices;
import io.nvlog.bench.scenario.AllocationCommand;
import io.nvlog.bench.scenario.ArchiveCommand;
import io.nvlog.bench.scenario.Idle;
import io.nvlog.bench.scenario.IdleCommand;
import io.nvlog.bench.scenario.RecoveryCommand;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs the parts of the report. */
record Laboratory(
    MemoryOptions memory,
    DiskOption disk,
    Releases releases,
    Effort effort,
    Prices prices,
    boolean quick) {
  Figures run(Part part) throws IOException, InterruptedException, SQLException {
    return switch (part) {
      case IDLE -> idle();
      case RECOVERY ->
          Figures.of(new RecoveryCommand(disk, quick ? 20 : 100, quick ? 1 : 2).measure());
      case ARCHIVE ->
          Figures.of(
              new ArchiveCommand(memory, disk, quick ? List.of() : List.of(200), quick ? 1 : 2)
                  .measure());
      case OLTP -> oltp();
      default -> race(part, heats(part));
    };
  }

  List<Heat> heats(Part part) {
    List<Heat> heats = new Sweeps(Contender.nvlog(memory.medium()), releases.names()).of(part);
    return quick ? heats.stream().map(Goals::narrow).toList() : heats;
  }

  /** Runs some or all of a part's heats. */
  Figures race(Part part, List<Heat> heats) throws IOException {
    var race =
        new Race(part == Part.ALLOCATION ? effort.inOneTurn() : effort, releases, memory, disk);
    List<Measurement> all = race.run(heats);
    return Figures.of(
        all,
        switch (part) {
          case ALLOCATION -> AllocationCommand.section(all, race.notes());
          case DIFFERENTIAL -> differential(all, race.notes());
          default -> new Pivot(all).section(race.notes());
        });
  }

  private static Section differential(List<Measurement> all, List<String> raceNotes) {
    var table = new Table("record", "log bytes", "mean time", "p99.9");
    for (Measurement row : all) {
      table.row(
          row.job().style() == Style.DIFFERENCE
              ? "difference, " + row.job().load().size() + " B changed"
              : "whole page",
          whole(row.timing().logBytes()),
          duration(1e9 / row.perSecond()),
          duration((double) row.timing().p999()));
    }
    var notes = new ArrayList<>(raceNotes);
    notes.addFirst("One change to a 4 KiB page. A difference's time includes comparing the pages.");
    return table.section(notes.toArray(String[]::new));
  }

  private Figures idle() throws IOException, InterruptedException {
    var command = new IdleCommand(memory, releases);
    List<Idle> idle = command.measure();
    return new Figures(List.of(), List.of(), idle, command.section(idle));
  }

  private Figures oltp() throws IOException, SQLException {
    Plan plan = DerbyPart.plan(quick);
    Findings findings = Comparison.run(plan, prices, disk, memory, System.err::println);
    if (!findings.problems().isEmpty()) {
      throw new BenchException("a check failed: " + String.join("; ", findings.problems()));
    }
    return new Figures(List.of(), findings.results(), List.of(), DerbyPart.section(plan, findings));
  }
}
