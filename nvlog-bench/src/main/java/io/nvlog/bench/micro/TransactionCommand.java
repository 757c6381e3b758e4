package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Races transactions on persistent memory. */
@Command(
    name = "transaction",
    description =
        "Several records in a commit on PMEM: a transaction under each flush policy, and a batch.")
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
    super(List.of(1), 128);
  }

  @Override
  public Integer call() throws IOException {
    List<Heat> heats = heats(false, records, latency.nanos(), Contender.nvlog(memory.medium()));
    return race(heats, memory, new DiskOption());
  }
}
