package io.nvlog.bench.scenario;

import static io.nvlog.bench.support.Table.decimal;

import io.nvlog.Medium;
import io.nvlog.bench.scenario.Allocation.Operation;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.RingOption;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Counts {@link Allocation} on each medium. */
@Command(
    name = "allocation",
    description = "Heap bytes allocated for an append and for a transaction.")
public final class AllocationCommand implements Callable<Integer> {
  @Mixin private final MemoryOptions memory;
  @Mixin private final DiskOption disk;

  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "How long to count, after a longer warm-up. Default: ${DEFAULT-VALUE}.")
  int millis;

  @Mixin private final RingOption ring = new RingOption();

  /**
   * What was counted.
   *
   * @param perAppend the bytes that the writer allocates for one append, by medium
   */
  public record Counts(Section section, Map<String, Double> perAppend) {}

  AllocationCommand() {
    this(new MemoryOptions(), new DiskOption(), 1000);
  }

  /** Takes the options from another command. */
  public AllocationCommand(MemoryOptions memory, DiskOption disk, int millis) {
    this.memory = memory;
    this.disk = disk;
    this.millis = millis;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    measure().section().print();
    return 0;
  }

  /** Counts on each medium. */
  public Counts measure() throws IOException, InterruptedException {
    try (Scratch inMemory = memory.scratch(ring.bytes());
        Scratch onDisk = disk.scratch(ring.bytes())) {
      String caveat = memory.verify(inMemory);
      var table = new Table("medium", "operation", "B by the writer", "B by other threads");
      var perAppend = new LinkedHashMap<String, Double>();
      for (Medium medium : List.of(memory.medium(), Medium.PAGE_CACHE, Medium.FILE)) {
        Scratch folder = medium == Medium.FILE ? onDisk : inMemory;
        perAppend.put(medium.name(), count(medium, Operation.APPEND, folder, table));
        count(medium, Operation.TRANSACTION, folder, table);
      }
      String note = "Heap bytes for each operation, in steady state, with one writer.";
      return new Counts(table.section(note, caveat), perAppend);
    }
  }

  /** Adds a row, and returns the writer's bytes. */
  private double count(Medium medium, Operation operation, Scratch parent, Table table)
      throws IOException, InterruptedException {
    System.err.println("Counting: " + medium + ", " + operation.label);
    try (Scratch folder = Scratch.in(parent.path(), 0)) {
      var bytes =
          Allocation.measure(folder.path().resolve("log"), medium, operation, millis, ring.bytes());
      table.row(
          medium.name(),
          operation.label,
          decimal(bytes.writerBytes()),
          decimal(bytes.backgroundBytes()));
      return bytes.writerBytes();
    }
  }
}
