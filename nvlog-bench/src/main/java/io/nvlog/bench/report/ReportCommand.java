package io.nvlog.bench.report;

import io.nvlog.bench.micro.Effort;
import io.nvlog.bench.oltp.PriceOptions;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.Machine;
import io.nvlog.bench.support.MemoryOptions;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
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
      "Measures the manual's figures, judges the goals, and writes JSON, Markdown and plots.",
      "It takes about 20 minutes, and needs 35 GB of disk.",
      "Parts accumulate in the folder, so one can be run again."
    })
public final class ReportCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Option(names = "--quick", description = "Fewer turns and less data, for a first look.")
  boolean quick;

  @Option(
      names = "--parts",
      split = ",",
      paramLabel = "NAME",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all but the last three.")
  List<Part> parts = Part.published();

  @Option(names = "--no-run", description = "Only writes up what the folder already has.")
  boolean noRun;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The output folder. Default: ${DEFAULT-VALUE}.")
  Path out = Path.of("target", "report");

  @Option(
      names = "--update",
      split = ",",
      paramLabel = "PAGE",
      description =
          "Also refreshes the tables and plots in these pages, or in the pages of a folder, as"
              + " each part finishes. For the manual, give README.md,docs.")
  List<Path> updates = new ArrayList<>();

  @Mixin private final MemoryOptions memory = new MemoryOptions();
  @Mixin private final DiskOption disk = new DiskOption();
  @Mixin final Effort effort = new Effort(100, 10);
  @Mixin private final Releases releases = new Releases();
  @Mixin private final PriceOptions prices = new PriceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Path> pages = WriteUp.pages(updates);
    var folder = new Folder(out);
    List<String> failures = noRun ? List.of() : measure(folder, pages);
    Map<Part, Outcome> outcomes = folder.load();
    if (noRun && outcomes.isEmpty()) {
      throw new BenchException(out + " has no results yet");
    } else if (noRun) {
      folder.plot(outcomes.values());
      new WriteUp(folder).save(pages);
    }
    if (!outcomes.isEmpty()) {
      System.out.println("\n" + Goals.judge(outcomes.values()).markdown());
      System.out.println("The report is in " + folder.markdown() + ".");
    }
    failures.forEach(failure -> System.err.println("nvlog-bench: " + failure));
    return failures.isEmpty() ? 0 : 1;
  }

  /** Returns why parts failed. One that does is no reason to lose the others. */
  private List<String> measure(Folder folder, List<Path> pages)
      throws IOException, InterruptedException {
    checkFolders();
    var failures = new ArrayList<String>();
    List<Part> chosen = parts.stream().distinct().toList();
    for (Part part : chosen) {
      folder.delete(part); // so that a failure cannot pass an earlier run's figures off as new
    }
    folder.load(); // a damaged result of another part should come to light now
    Instant first = Instant.now();
    for (Part part : chosen) {
      Duration spent = Duration.between(first, Instant.now());
      System.err.printf(
          "%n== %d:%02d, part %d of %d: %s%n",
          spent.toMinutes(), spent.toSecondsPart(), chosen.indexOf(part) + 1, chosen.size(), part);
      try {
        Outcome outcome = measure(part, folder);
        folder.save(outcome);
        folder.plot(List.of(outcome));
        new WriteUp(folder).save(pages);
      } catch (BenchException e) {
        failures.add("the part '%s' was not measured: %s".formatted(part, e.getMessage()));
        System.err.println(failures.getLast());
      }
    }
    return failures;
  }

  private Outcome measure(Part part, Folder folder) throws IOException, InterruptedException {
    Instant start = Instant.now();
    var figures = new Figures();
    var commands = new ArrayList<String>();
    for (String line : part.lines()) {
      var command = new Invocation(line, Objects.requireNonNull(spec), memory.medium(), quick);
      figures.addAll(command.run(folder.draft(part)));
      commands.add(command.toString());
    }
    long seconds = Duration.between(start, Instant.now()).toSeconds();
    return new Outcome(
        part, quick, start.toString(), seconds, Machine.describe(), commands, figures);
  }

  /** A mistyped folder should not come to light ten minutes in. */
  private void checkFolders() throws IOException {
    releases.names();
    prices.prices(Objects.requireNonNull(spec));
    disk.scratch(0).close();
    try (Scratch scratch = memory.scratch(0)) {
      if (memory.isDax()) {
        memory.verify(scratch);
      }
    }
  }
}
