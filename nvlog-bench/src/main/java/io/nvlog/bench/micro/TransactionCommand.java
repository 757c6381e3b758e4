package io.nvlog.bench.micro;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.FlushPolicy;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs {@link TransactionBenchmark} under both flush policies, on persistent memory. */
@Command(
    name = "transaction",
    description = "A transaction of several records, under each flush policy.")
public final class TransactionCommand implements Callable<Integer> {
  private static final List<FlushPolicy> POLICIES =
      List.of(FlushPolicy.ON_INSERT, FlushPolicy.ON_COMMIT);

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final Effort effort = new Effort(500, 3);

  @Option(
      names = "--records",
      paramLabel = "N",
      converter = Positive.class,
      description = "Records in a transaction. Default: ${DEFAULT-VALUE}.")
  int records = 8;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "The payload size. Default: ${DEFAULT-VALUE}.")
  int size = 128;

  @Override
  public Integer call() throws IOException {
    try (Scratch scratch = memory.scratch(Target.RING_BYTES)) {
      String caveat = memory.verify(scratch);
      List<Trial> trials =
          POLICIES.stream()
              .map(policy -> Trial.transaction(memory.medium(), policy, records, size, scratch))
              .toList();
      effort.race(trials);

      var table = new Table("policy", "transactions/s", "+/-", "ns each", "over ON_INSERT");
      for (int i = 0; i < trials.size(); i++) {
        Samples rate = trials.get(i).perSecond();
        table.row(
            POLICIES.get(i).name(),
            whole(rate.median()),
            rate.spread(),
            whole(1e9 / rate.median()),
            ratio(rate.median(), trials.getFirst().perSecond().median()));
      }
      table.print(
          "One thread; %d records of %d B in a transaction.".formatted(records, size), caveat);
    }
    return 0;
  }
}
