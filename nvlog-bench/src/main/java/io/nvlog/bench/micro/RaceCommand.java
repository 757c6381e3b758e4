package io.nvlog.bench.micro;

import static io.nvlog.bench.support.Table.whole;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Series;
import io.nvlog.bench.support.Series.Role;
import io.nvlog.bench.support.Study;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that run a {@link Race} share. */
public abstract class RaceCommand extends Study {
  @Mixin private final Effort effort = new Effort(100, 10);
  @Mixin private final Releases releases = new Releases();
  @Mixin final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();

  @Option(
      names = "--logs",
      split = ",",
      paramLabel = "NAME",
      description = "The contenders, in place of the usual ones: ${COMPLETION-CANDIDATES}.")
  private List<Contender> chosen = new ArrayList<>();

  @Option(
      names = "--threads",
      split = ",",
      paramLabel = "N",
      converter = Positive.class,
      description = "Thread counts. Default: ${DEFAULT-VALUE}.")
  List<Integer> threadCounts;

  @Option(
      names = {"--sizes", "--size"},
      split = ",",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "Record sizes. Default: ${DEFAULT-VALUE}.")
  List<Integer> sizes;

  @Option(names = "--virtual", description = "The writers are virtual threads.")
  boolean virtual;

  @Option(
      names = "--styles",
      split = ",",
      paramLabel = "NAME",
      description =
          "How this version of nvlog commits: ${COMPLETION-CANDIDATES}."
              + " Default: the first, and with several records the first three.")
  private List<Style> styles = new ArrayList<>();

  RaceCommand(List<Integer> threadCounts, int size) {
    this.threadCounts = new ArrayList<>(threadCounts);
    this.sizes = new ArrayList<>(List.of(size));
  }

  /** Returns a heat for each combination of the options. */
  public abstract List<Heat> heats();

  final List<Heat> heats(boolean onDisk, int records, List<Integer> latencies, Contender... usual) {
    var heats = new ArrayList<Heat>();
    for (int latency : latencies) {
      for (int size : sizes) {
        for (int threads : threadCounts) {
          var load = new Load(threads, virtual, records, size, latency);
          List<Contender> logs = chosen.isEmpty() ? List.of(usual) : chosen;
          heats.add(new Heat(onDisk, logs.stream().flatMap(log -> jobs(log, load)).toList()));
        }
      }
    }
    return heats.stream().distinct().toList();
  }

  /** This version of nvlog runs once for each style, and each other release once. */
  private Stream<Job> jobs(Contender log, Load load) {
    if (log.role() != Role.NVLOG) {
      return Stream.of(Job.of(log, load));
    }
    List<Style> usual =
        load.records() == 1
            ? List.of(Style.ON_COMMIT)
            : List.of(Style.ON_COMMIT, Style.ON_INSERT, Style.BATCH);
    return Stream.concat(
        (styles.isEmpty() ? usual : styles).stream().map(Job.of(log, load)::in),
        releases.names().stream().skip(1).map(name -> new Job(log, name, Style.ON_COMMIT, load)));
  }

  @Override
  protected final void measure(Figures figures) throws IOException {
    var race = new Race(effort, releases, memory, disk, figures.notes());
    List<Measurement> all = race.run(heats());
    if (all.isEmpty()) {
      throw new BenchException("no log could run. " + String.join(" ", figures.notes()));
    }
    var table =
        new Table(
            "load",
            "log",
            "commits/s",
            "nvlog is",
            "mean ns",
            "p50",
            "p99",
            "p99.9",
            "longest",
            "log B",
            "log MB/s");
    for (Measurement row : all) {
      Series series = row.series();
      Optional<Measurement> nvlog =
          all.stream()
              .filter(one -> one.job().role() == Role.NVLOG)
              .filter(one -> one.series().load().equals(series.load()))
              .findFirst()
              .filter(one -> !one.equals(row));
      table.row(
          row.job().load().describe(),
          series.log(),
          whole(series.perSecond()),
          nvlog.map(ours -> ours.series().over(series).toString()).orElse(""),
          whole(row.job().load().threads() * 1e9 / series.perSecond()),
          whole(row.nanosAt(50)),
          whole(row.nanosAt(99)),
          whole(row.nanosAt(99.9)),
          whole(row.nanosAt(100)),
          row.logBytes() > 0 ? whole(row.logBytes()) : "",
          row.logBytes() > 0 ? whole(row.megabytesPerSecond()) : "");
      if (row.job().contender() == Contender.BARE_STREAM) {
        nvlog.ifPresent(ours -> addBandwidth(figures, ours, row));
      } else {
        figures.series().add(series);
      }
    }
    figures.add(
        table,
        "'nvlog is' gives the rate of the load's first nvlog row as a multiple of this row's: the",
        "median of the turns' ratios, and their middle half. Times are in nanoseconds.");
  }

  /** The bare stream has no commits to compare, so its bytes are. */
  private static void addBandwidth(Figures figures, Measurement nvlog, Measurement stream) {
    double ours = nvlog.megabytesPerSecond();
    double most = stream.megabytesPerSecond();
    figures.readings().put("nvlog's bytes a second / the disk's bandwidth", ours / most);
    figures
        .notes()
        .add(
            "nvlog wrote %s MB/s to the disk, whose bandwidth was %s MB/s."
                .formatted(whole(ours), whole(most)));
  }
}
