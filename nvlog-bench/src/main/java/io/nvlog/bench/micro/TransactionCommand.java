package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Races transactions on persistent memory. */
@Command(
    name = "transaction",
    description = "A transaction of several records on PMEM, under each flush policy.")
public final class TransactionCommand extends RaceCommand {
  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final LatencyOption latency = new LatencyOption();

  @Option(
      names = "--records",
      paramLabel = "N",
      converter = Positive.class,
      description = "Records in a transaction. Default: ${DEFAULT-VALUE}.")
  int records = 8;

  TransactionCommand() {
    super(new Effort(500, 3), List.of(1), 128);
  }

  @Override
  public Integer call() throws IOException {
    List<Job> jobs =
        new Loads(threadCounts, sizes, records, latency.nanos())
            .jobs(contenders(Contender.nvlog(memory.medium())));
    try (Scratch scratch = memory.scratch(effort.ringBytes())) {
      return race(jobs, scratch, memory.isDax(), memory.verify(scratch));
    }
  }
}
