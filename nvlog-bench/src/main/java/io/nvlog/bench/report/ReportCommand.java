package io.nvlog.bench.report;

import io.nvlog.bench.micro.Effort;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.oltp.PriceOptions;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Machine;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Scratch;
import io.nvlog.error.NvLogException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the parts, and writes up every part that the output folder then has. */
@Command(
    name = "report",
    sortOptions = false,
    description = {
      "Runs every comparison, judges the goals, and writes JSON, Markdown and plots.",
      "It takes 10 to 15 minutes. Parts accumulate in the folder, so one can be run again."
    })
public final class ReportCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--quick",
      description = "Half the turns, and only the contenders that the goals need.")
  boolean quick;

  @Option(
      names = "--parts",
      split = ",",
      paramLabel = "NAME",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
  List<Part> parts = List.of(Part.values());

  @Option(
      names = "--loads",
      split = ",",
      paramLabel = "NAME",
      description =
          "Runs only these loads, such as threads-32, and prints their figures and goals. The"
              + " folder is left alone. The table of goals has their names.")
  List<String> loads = List.of();

  @Option(names = "--no-run", description = "Only writes up what the folder already has.")
  boolean noRun;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The output folder. Default: ${DEFAULT-VALUE}.")
  Path out = Path.of("target", "report");

  @Option(
      names = "--update",
      paramLabel = "PAGE",
      description = "Also refreshes the tables and plots of a page such as docs/benchmarks.md.")
  @Nullable Path page;

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();
  @Mixin private final Effort effort = new Effort(100, 8);
  @Mixin private final Releases releases = new Releases();
  @Mixin private final PriceOptions prices = new PriceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!loads.isEmpty()) {
      return measureLoads();
    }
    if (page != null) {
      WriteUp.requireBlocks(page);
    }
    var folder = new Folder(out);
    List<String> failures = noRun ? List.of() : measure(folder);

    Map<Part, Outcome> outcomes = folder.load();
    if (!outcomes.isEmpty()) {
      folder.plot(outcomes.values());
      var writeUp = new WriteUp(outcomes, folder);
      writeUp.save();
      if (page != null && failures.isEmpty()) {
        writeUp.refresh(page);
      }
      System.out.println("\n" + Goals.judge(outcomes.values()).markdown());
      System.out.println("The report is in " + folder.markdown() + ".");
    } else if (noRun) {
      throw new BenchException(out + " has no results yet");
    }
    failures.forEach(failure -> System.err.println("nvlog-bench: " + failure));
    return failures.isEmpty() ? 0 : 1;
  }

  /** Returns why parts failed. One that does is no reason to lose the others. */
  private List<String> measure(Folder folder) throws IOException, InterruptedException {
    checkFolders();
    Laboratory laboratory = laboratory();
    var failures = new ArrayList<String>();
    List<Part> chosen = parts.stream().distinct().toList();
    Instant first = Instant.now();
    for (Part part : chosen) {
      Instant start = Instant.now();
      Duration spent = Duration.between(first, start);
      System.err.printf(
          "%n== %d:%02d, part %d of %d: %s%n",
          spent.toMinutes(), spent.toSecondsPart(), chosen.indexOf(part) + 1, chosen.size(), part);
      try {
        Figures figures = laboratory.run(part);
        long seconds = Duration.between(start, Instant.now()).toSeconds();
        var outcome =
            new Outcome(
                part,
                quick,
                start.toString(),
                seconds,
                Machine.describe(),
                memory.isDax(),
                figures);
        folder.save(outcome);
        print(figures);
      } catch (BenchException | NvLogException | SQLException e) {
        failures.add("the part '%s' was not measured: %s".formatted(part, e.getMessage()));
        System.err.println(failures.getLast());
      }
    }
    return failures;
  }

  private int measureLoads() throws IOException {
    if (page != null || noRun) {
      throw new BenchException("--loads only prints, so it cannot go with --update or --no-run");
    }
    Laboratory laboratory = laboratory();
    List<String> known =
        Stream.of(Part.values())
            .flatMap(part -> laboratory.heats(part).stream().map(Heat::name))
            .toList();
    for (String load : loads) {
      if (!known.contains(load)) {
        throw new BenchException(
            "there is no load '%s'; the loads are %s".formatted(load, String.join(", ", known)));
      }
    }
    var all = new ArrayList<Measurement>();
    for (Part part : Part.values()) {
      List<Heat> heats =
          laboratory.heats(part).stream().filter(heat -> loads.contains(heat.name())).toList();
      if (!heats.isEmpty()) {
        Figures figures = laboratory.race(part, heats);
        print(figures);
        all.addAll(figures.measurements());
      }
    }
    Goals.judgeHeats(all).print();
    return 0;
  }

  private Laboratory laboratory() {
    return new Laboratory(
        memory,
        disk,
        releases,
        quick ? effort.halved() : effort,
        prices.prices(Objects.requireNonNull(spec)),
        quick);
  }

  private static void print(Figures figures) {
    if (!figures.measurements().isEmpty()) {
      System.out.println("\n" + Measurement.table(figures.measurements()) + Measurement.LEGEND);
    }
    System.out.println("\n" + figures.section().markdown());
  }

  /** A mistyped folder should not come to light ten minutes in. */
  private void checkFolders() throws IOException {
    releases.names();
    disk.scratch(0).close();
    try (Scratch scratch = memory.scratch(0)) {
      if (memory.isDax()) {
        memory.verify(scratch);
      }
    }
  }
}
