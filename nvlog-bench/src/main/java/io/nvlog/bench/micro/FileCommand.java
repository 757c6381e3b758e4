package io.nvlog.bench.micro;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures the {@code FILE} medium against the system calls that it cannot do without. */
@Command(name = "file", description = "The FILE medium, beside a bare write and fdatasync.")
public final class FileCommand implements Callable<Integer> {
  @Mixin private final DiskOption disk = new DiskOption();
  @Mixin private final Effort effort = new Effort(400, 3);

  @Option(
      names = "--threads",
      paramLabel = "N",
      converter = Positive.class,
      description = "The thread count to measure besides 1. Default: ${DEFAULT-VALUE}.")
  int manyThreads = 32;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "The payload size. Default: ${DEFAULT-VALUE}.")
  int size = 256;

  private record Row(int threads, Contender contender, Trial trial) {}

  @Override
  public Integer call() throws IOException {
    try (Scratch scratch = disk.scratch(Target.RING_BYTES)) {
      var rows = new ArrayList<Row>();
      for (int threads : List.of(1, manyThreads)) {
        for (Contender contender : List.of(Contender.BARE_FILE, Contender.NVLOG_FILE)) {
          rows.add(new Row(threads, contender, Trial.append(contender, threads, size, scratch)));
        }
      }
      effort.race(rows.stream().map(Row::trial).toList());

      var table = new Table("threads", "log", "commits/s", "+/-", "over the first row");
      for (Row row : rows) {
        Samples rate = row.trial().perSecond();
        table.row(
            whole(row.threads()),
            row.contender().label(),
            whole(rate.median()),
            rate.spread(),
            ratio(rate.median(), rows.getFirst().trial().perSecond().median()));
      }
      table.print(
          "%d B payloads, in preallocated files on %s.".formatted(size, scratch.fileSystem()));
    }
    return 0;
  }
}
