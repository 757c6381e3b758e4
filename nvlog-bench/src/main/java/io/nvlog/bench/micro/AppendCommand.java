package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Races single appends on persistent memory. */
@Command(
    name = "append",
    description =
        "Durable appends on PMEM, beside libpmemlog, Mashona and one copy with one fence.")
public final class AppendCommand extends RaceCommand {
  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final LatencyOption latency = new LatencyOption();

  AppendCommand() {
    super(new Effort(300, 1), List.of(1, 2, 8, 32), 256);
  }

  @Override
  public Integer call() throws IOException {
    var nvlog = Contender.nvlog(memory.medium());
    List<Contender> contenders =
        latency.nanos().equals(List.of(0))
            ? contenders(nvlog, Contender.FLOOR, Contender.LIBPMEMLOG, Contender.MASHONA)
            : contenders(nvlog, Contender.FLOOR, Contender.FANG, Contender.NV_DISK);
    List<Job> jobs = new Loads(threadCounts, sizes, 1, latency.nanos()).jobs(contenders);
    try (Scratch scratch = memory.scratch(effort.ringBytes())) {
      return race(jobs, scratch, memory.isDax(), memory.verify(scratch));
    }
  }
}
