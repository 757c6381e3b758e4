package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;

import io.nvlog.Medium;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Counts {@link Allocation} on each medium. */
@Command(
    name = "allocation",
    description = "Heap bytes allocated for an append and for a transaction.")
public final class AllocationCommand implements Callable<Integer> {
  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "How long to count, after a longer warm-up. Default: ${DEFAULT-VALUE}.")
  int millis = 1000;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Scratch inMemory = memory.scratch(Target.RING_BYTES);
        Scratch onDisk = disk.scratch(Target.RING_BYTES)) {
      String caveat = memory.verify(inMemory);
      var table = new Table("medium", "operation", "B by the writer", "B by other threads");
      measure(memory.medium(), inMemory, table);
      measure(Medium.PAGE_CACHE, inMemory, table);
      measure(Medium.FILE, onDisk, table);
      table.print("Heap bytes for each operation, in steady state, with one writer.", caveat);
    }
    return 0;
  }

  private void measure(Medium medium, Scratch parent, Table table)
      throws IOException, InterruptedException {
    for (Allocation.Operation operation : Allocation.Operation.values()) {
      System.err.println("Counting: " + medium + ", " + operation.label);
      try (Scratch folder = Scratch.in(parent.path(), 0)) {
        var bytes = Allocation.measure(folder.path().resolve("log"), medium, operation, millis);
        table.row(
            medium.name(),
            operation.label,
            decimal(bytes.writerBytes()),
            decimal(bytes.backgroundBytes()));
      }
    }
  }
}
