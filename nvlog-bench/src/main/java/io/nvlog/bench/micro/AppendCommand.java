package io.nvlog.bench.micro;

import static io.nvlog.bench.support.Table.ratio;
import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Scratch;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.openjdk.jmh.util.Statistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Sweeps {@link AppendBenchmark} over threads and sizes, on persistent memory. */
@Command(
    name = "append",
    description = {
      "Durable appends, beside a locked central buffer and the floor (one copy, one fence).",
      "With neither --threads nor --sizes, it sweeps first one and then the other."
    })
public final class AppendCommand implements Callable<Integer> {
  private static final int USUAL_SIZE = 256;

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final Effort effort = new Effort(300, 1);

  @Option(
      names = "--threads",
      split = ",",
      paramLabel = "N",
      converter = Positive.class,
      description = "Thread counts. Default: 1.")
  List<Integer> threadCounts = new ArrayList<>();

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "Payload sizes. Default: " + USUAL_SIZE + ".")
  List<Integer> sizes = new ArrayList<>();

  record Point(int threads, int size) {}

  @Override
  public Integer call() throws IOException {
    var table =
        new Table(
            "threads",
            "bytes",
            "log",
            "appends/s",
            "+/-",
            "time/floor",
            "mean ns",
            "p50",
            "p99",
            "p99.9");
    Map<Point, Double> nvlogRates = new HashMap<>();
    try (Scratch scratch = memory.scratch(Target.RING_BYTES)) {
      var notes = new ArrayList<>(List.of(memory.verify(scratch)));
      for (Point point : points()) {
        nvlogRates.put(point, measure(point, scratch, table));
      }
      notes.add("time/floor and the mean come from a run with no clock around an append.");
      notes.add("The percentiles come from a second run, and include one reading of the clock.");
      notes.addAll(scaling(nvlogRates));
      table.print(notes.toArray(String[]::new));
    }
    return 0;
  }

  List<Point> points() {
    if (threadCounts.isEmpty() && sizes.isEmpty()) {
      return Stream.concat(
              grid(List.of(1), List.of(64, USUAL_SIZE, 1024, 4096, 6144)),
              grid(List.of(2, 4, 8, 16, 32), List.of(USUAL_SIZE)))
          .toList();
    }
    return grid(
            threadCounts.isEmpty() ? List.of(1) : threadCounts,
            sizes.isEmpty() ? List.of(USUAL_SIZE) : sizes)
        .toList();
  }

  private static Stream<Point> grid(List<Integer> threadCounts, List<Integer> sizes) {
    return sizes.stream().flatMap(size -> threadCounts.stream().map(n -> new Point(n, size)));
  }

  /** Adds a row for each contender, and returns nvlog's appends a second. */
  private double measure(Point point, Scratch scratch, Table table) {
    List<Contender> contenders =
        List.of(Contender.FLOOR, Contender.LOCKED_BUFFER, Contender.nvlog(memory.medium()));
    List<Trial> trials =
        contenders.stream()
            .map(contender -> Trial.append(contender, point.threads(), point.size(), scratch))
            .toList();
    effort.race(trials);
    for (int i = 0; i < trials.size(); i++) {
      Trial trial = trials.get(i);
      Statistics nanos = trial.measureLatency(effort.iterationMillis);
      table.row(
          whole(point.threads()),
          whole(point.size()),
          contenders.get(i).label(),
          whole(trial.perSecond().median()),
          trial.perSecond().spread(),
          ratio(trials.getFirst().perSecond().median(), trial.perSecond().median()),
          whole(point.threads() * 1e9 / trial.perSecond().median()),
          whole(nanos.getPercentile(50)),
          whole(nanos.getPercentile(99)),
          whole(nanos.getPercentile(99.9)));
    }
    return trials.getLast().perSecond().median();
  }

  private List<String> scaling(Map<Point, Double> nvlogRates) {
    var notes = new ArrayList<String>();
    for (Point point : points()) {
      Double many = nvlogRates.get(point);
      Double two = nvlogRates.get(new Point(2, point.size()));
      if (point.threads() == 32 && many != null && two != null) {
        notes.add(
            "nvlog's throughput at 32 threads is %s that at 2, for %d B."
                .formatted(ratio(many, two), point.size()));
      }
    }
    return notes;
  }
}
