package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.Positive;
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
  public List<Heat> heats() {
    return heats(false, records, latency.nanos(), Contender.nvlog(memory.medium()));
  }
}
