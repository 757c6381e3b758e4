package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Races single appends on persistent memory. */
@Command(
    name = "append",
    description =
        "Durable appends on PMEM, beside libpmemlog, Mashona and one copy with one fence.")
public final class AppendCommand extends RaceCommand {
  @Mixin private final LatencyOption latency = new LatencyOption();

  AppendCommand() {
    super(List.of(1, 2, 8, 32), 256);
  }

  @Override
  public List<Heat> heats() {
    var nvlog = Contender.nvlog(memory.medium());
    List<Integer> nanos = latency.nanos();
    return nanos.equals(List.of(0))
        ? heats(false, 1, nanos, nvlog, Contender.FLOOR, Contender.LIBPMEMLOG, Contender.MASHONA)
        : heats(false, 1, nanos, nvlog, Contender.FLOOR, Contender.FANG, Contender.NV_DISK);
  }
}
