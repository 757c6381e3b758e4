package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;

import io.nvlog.Medium;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.micro.Effort;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Load;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.micro.Race;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Study;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Counts the heap that a commit allocates, on each medium. */
@Command(
    name = "allocation",
    description = "Heap bytes allocated for an append, a batch and a transaction.")
public final class AllocationCommand extends Study {
  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();
  @Mixin private final Effort effort = new Effort(500, 1);

  @Override
  protected void measure(Figures figures) throws IOException {
    List<Heat> heats =
        Stream.of(memory.medium(), Medium.PAGE_CACHE, Medium.FILE)
            .map(medium -> heat(Contender.nvlog(medium)))
            .toList();
    var race = new Race(effort, new Releases(), memory, disk, figures.notes());
    var table = new Table("medium", "operation", "bytes by the writer", "bytes by other threads");
    for (Measurement row : race.run(heats)) {
      Job job = row.job();
      String medium = job.contender().label().substring("nvlog ".length());
      String several = job.style() == Style.BATCH ? "a batch" : "a transaction";
      boolean single = job.load().records() == 1;
      String operation = single ? "an append" : several;
      table.row(
          medium,
          operation + (single ? " of 256 B" : " of 8 x 128 B"),
          decimal(row.writerHeap()),
          decimal(row.otherHeap()));
      figures.readings().put(medium + ": bytes for " + operation, row.writerHeap());
    }
    figures.add(table, "Heap bytes for each operation, in steady state, with one writer.");
  }

  private static Heat heat(Contender nvlog) {
    Job transaction = Job.of(nvlog, new Load(1, false, 8, 128, 0));
    Job append = Job.of(nvlog, Load.appends(1, 256));
    return new Heat(nvlog.syncsDisk(), List.of(append, transaction.in(Style.BATCH), transaction));
  }
}
