package io.nvlog.bench.oltp;

import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Study;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** Turns options into a {@link Plan}, runs it, and prints what was found. */
@Command(
    name = "oltp",
    sortOptions = false,
    description = {
      "OLTP workloads on stock Derby and on Derby with nvlog, each checked after its run.",
      "They are derived from their specifications, and give no TPC result."
    })
public final class OltpCommand extends Study {
  private static final List<Benchmark> STANDARD_WORKLOADS =
      List.of(Benchmark.SINGLE_ROW, Benchmark.TPC_B, Benchmark.TATP, Benchmark.TPC_C);

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--workloads",
      paramLabel = "NAME",
      split = ",",
      converter = BenchmarkName.class,
      description = {
        "Of single-row, tpc-b, tatp, tpc-c, hot-row (tpc-b on one branch), import and restart",
        "(a shutdown and a boot). Default: the first four."
      })
  List<Benchmark> workloads = STANDARD_WORKLOADS;

  @Option(
      names = "--configurations",
      paramLabel = "NAME",
      split = ",",
      converter = ConfigurationName.class,
      description = {
        "Of stock-disk, stock-log-nvram, stock-all-nvram, nvlog, nvlog-disk and nvlog-disk-early"
            + " (with early lock release). Ratios are to the first.",
        "Default: the three on the disk with hot-row, import, restart or a slower sync; else the"
            + " first four."
      })
  List<Configuration> configurations = List.of();

  @Option(
      names = "--clients",
      paramLabel = "N",
      split = ",",
      converter = Positive.class,
      description = "Default: 1,2 for single-row and tpc-b; 1,8,32 for hot-row; 1 for the others.")
  List<Integer> clients = List.of();

  @Option(
      names = "--tatp-reads",
      paramLabel = "PERCENT",
      split = ",",
      description = "The shares of reads to run tatp at. Default: 100,80,60,40,20,0.")
  List<Integer> tatpReads = List.of();

  @Option(
      names = "--sync-delay-micros",
      paramLabel = "N",
      converter = Positive.class,
      description = "Makes every sync so much slower. 1000 is like a disk in a cloud.")
  int syncDelayMicros;

  @Option(names = "--quick", description = "Small databases and little warm-up: about a minute.")
  boolean quick;

  @Option(
      names = "--scale",
      paramLabel = "X",
      description = {
        "At 1, the default: 10,000 single rows; 100,000 TATP subscribers; a TPC-B branch or a"
            + " TPC-C warehouse for each client; an import of 1,000,000 rows. It may be a fraction."
      })
  @Nullable Double scale;

  @Option(
      names = "--warm-up-millis",
      paramLabel = "N",
      description = "How long each JVM runs a workload before it is measured. It may be 0.")
  @Nullable Integer warmUpMillis;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "Measured turns for each configuration.")
  @Nullable Integer rounds;

  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "The length of a turn.")
  @Nullable Integer turnMillis;

  @Option(
      names = "--starts",
      paramLabel = "N",
      converter = Positive.class,
      description = {
        "Runs it all N times, in new JVMs and with another configuration first, and pools the"
            + " turns.",
        "One JVM can be a tenth faster than the next. Default: 1."
      })
  int starts = 1;

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();
  @Mixin private final PriceOptions prices = new PriceOptions();

  @Override
  protected void measure(Figures figures) throws IOException, SQLException {
    CommandSpec command = Objects.requireNonNull(spec);
    Plan plan;
    try {
      plan = plan();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
    Comparison.run(plan, prices.prices(command), disk, memory, System.err::println).addTo(figures);
  }

  Plan plan() {
    Plan base = quick ? Plan.quick() : Plan.full();
    var cases = new ArrayList<Case>();
    for (Benchmark benchmark : workloads) {
      List<Case> standard = base.casesOf(benchmark);
      List<Integer> reads = benchmark == Benchmark.TATP ? tatpReads : List.of();
      for (int count : orElse(clients, standard.stream().map(Case::clients).toList())) {
        for (int percent : orElse(reads, standard.stream().map(Case::readPercent).toList())) {
          cases.add(new Case(benchmark, count, percent));
        }
      }
    }
    boolean sameDisk = syncDelayMicros > 0 || !STANDARD_WORKLOADS.containsAll(workloads);
    Pace pace = base.pace();
    return new Plan(
        cases,
        orElse(configurations, sameDisk ? Configuration.SAME_DISK : base.configurations()),
        scale == null ? base.scale() : scale,
        new Pace(
            warmUpMillis == null ? pace.warmUp() : Duration.ofMillis(warmUpMillis),
            rounds == null ? pace.rounds() : rounds,
            turnMillis == null ? pace.turn() : Duration.ofMillis(turnMillis),
            starts),
        Duration.ofNanos(1000L * syncDelayMicros));
  }

  private static <T> List<T> orElse(List<T> given, List<T> standard) {
    return given.isEmpty() ? standard : given;
  }

  private static <E extends Enum<E>> E named(E[] values, String text) {
    List<String> names =
        Arrays.stream(values)
            .map(e -> e.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    int index = names.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new TypeConversionException("'" + text + "' is not one of " + String.join(", ", names));
    }
    return values[index];
  }

  static final class BenchmarkName implements ITypeConverter<Benchmark> {
    @Override
    public Benchmark convert(String text) {
      return named(Benchmark.values(), text);
    }
  }

  static final class ConfigurationName implements ITypeConverter<Configuration> {
    @Override
    public Configuration convert(String text) {
      return named(Configuration.values(), text);
    }
  }
}
