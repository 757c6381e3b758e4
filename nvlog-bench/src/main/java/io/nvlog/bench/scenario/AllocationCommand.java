package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.micro.Effort;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Load;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.micro.Race;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Counts the heap that a commit allocates, on each medium. */
@Command(
    name = "allocation",
    description = "Heap bytes allocated for an append, a batch and a transaction.")
public final class AllocationCommand implements Callable<Integer> {
  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();
  @Mixin private final Effort effort = new Effort(500, 1);

  @Override
  public Integer call() throws IOException {
    var race = new Race(effort, new Releases(), memory, disk);
    List<Measurement> all = race.run(heats(Contender.nvlog(memory.medium())));
    section(all, race.notes()).print();
    return 0;
  }

  /** Returns a heat for each medium, given nvlog on real or on emulated persistent memory. */
  public static List<Heat> heats(Contender onPmem) {
    return List.of(
        heat("allocation-pmem", onPmem),
        heat("allocation-page-cache", Contender.NVLOG_PAGE_CACHE),
        heat("allocation-file", Contender.NVLOG_FILE));
  }

  private static Heat heat(String name, Contender nvlog) {
    Job transaction = Job.of(nvlog, new Load(1, false, 8, 128, 0));
    return new Heat(
        name,
        nvlog.syncsDisk(),
        List.of(Job.of(nvlog, Load.appends(1, 256)), transaction.in(Style.BATCH), transaction));
  }

  /** Lays out what {@link #heats} measured. */
  public static Section section(List<Measurement> all, List<String> raceNotes) {
    var table = new Table("medium", "operation", "B by the writer", "B by other threads");
    for (Measurement row : all) {
      Job job = row.job();
      String several = job.style() == Style.BATCH ? "a batch" : "a transaction";
      table.row(
          job.contender().label().substring("nvlog ".length()),
          job.load().records() == 1 ? "an append of 256 B" : several + " of 8 x 128 B",
          decimal(row.timing().writerHeap()),
          decimal(row.timing().otherHeap()));
    }
    var notes = new ArrayList<>(raceNotes);
    notes.addFirst("Heap bytes for each operation, in steady state, with one writer.");
    return table.section(notes.toArray(String[]::new));
  }
}
