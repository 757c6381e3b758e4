package io.nvlog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.bench.Ending;
import io.nvlog.bench.Main;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.RaceCommand;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.Series;
import io.nvlog.bench.support.Series.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Gives the report made-up rates, and checks what it concludes from them. */
final class ReportTest {

  private static final Set<Part> RACES = EnumSet.range(Part.FILE, Part.TRANSACTIONS);

  @TempDir Path out;

  @TempDir Path releases;

  @ParameterizedTest
  @EnumSource(Part.class)
  void everyCommandLineIsValidWhenQuickOrNot(Part part) throws IOException {
    assertThat(commands(part, false)).hasSameSizeAs(commands(part, true)).isNotEmpty();
  }

  @Test
  void theRacesMeasureAllThatTheirGoalsNeed() throws IOException {
    for (Part part : RACES) {
      save(part, ReportTest::nvlogWins);
    }
    List<String> rows = new ArrayList<>();
    for (Part part : RACES) {
      rows.addAll(goals(part, ": "));
    }
    assertThat(rows).hasSize(33).allMatch(row -> row.endsWith("| yes"));
  }

  @Test
  void aGoalIsJudgedAgainstEachPeerAndDoesNotHoldForOneThatWasSkipped() throws IOException {
    Map<Contender, Double> peers = Map.of(Contender.ROCKSDB, 1000.0, Contender.ARTEMIS, 0.0);
    save(
        Part.FILE,
        job -> job.role() == Role.NVLOG ? 1200 : peers.getOrDefault(job.contender(), 100.0));
    assertThat(goals(Part.FILE, "32 threads"))
        .containsExactly(
            ">= 1.1 | 12.00x (12.00-12.00) | 300 ns / 300 ns | yes",
            ">= 1.5 |  |  | not measured",
            ">= 1.5 | 1.20x (1.20-1.20) | 300 ns / 300 ns | **no**",
            ">= 1.5 | 12.00x (12.00-12.00) | 300 ns / 300 ns | yes");
    assertThat(outcome(Part.FILE).markdown())
        .containsPattern("RocksDB +\\|( +200 ns \\|){4}")
        .containsPattern("nvlog FILE / the fastest peer +\\|( +1.20x \\(1.20-1.20\\) \\|){4}");
  }

  @Test
  void aGoalOfTimeIsAnUpperLimit() throws IOException {
    save(Part.SIZES, job -> job.contender() == Contender.FLOOR ? 1500 : 1000);
    assertThat(goals(Part.SIZES, ""))
        .extracting(row -> row.replace(" (1.50-1.50) | 300 ns / 300 ns", ""))
        .containsExactly(
            "<= 1.45 | 1.50x | **no**",
            "<= 1.45 | 1.50x | **no**",
            "<= 1.65 | 1.50x | yes",
            "<= 2.1 | 1.50x | yes");
  }

  @Test
  void aReadingIsJudgedForEachMedium() throws IOException {
    var figures = new Figures();
    figures.readings().putAll(Map.of("EMULATED_PMEM: threads", 500.0, "FILE: threads", 501.0));
    save(Part.IDLE, figures);
    assertThat(goals(Part.IDLE, "threads"))
        .containsExactly(
            "<= 500 | 500.00 |  | yes",
            "<= 500 |  |  | not measured",
            "<= 500 | 501.00 |  | **no**");
  }

  @Test
  void aRatioIgnoresADriftAndOneDisturbedTurn() {
    var ours = new Series("", "", Role.NVLOG, List.of(200.0, 20.0, 1.0, 400.0, 600.0), 0, 0);
    var theirs = new Series("", "", Role.PEER, List.of(100.0, 10.0, 100.0, 200.0, 200.0), 0, 0);
    assertThat(ours.over(theirs)).hasToString("2.00x (2.00-2.00)");
  }

  @Test
  void everyLossIsListedButNoneToAFloor() throws IOException {
    save(
        Part.SIZES,
        job ->
            job.contender() == Contender.FLOOR
                    || (job.contender() == Contender.MASHONA && job.load().size() == 64)
                ? 2000
                : 1000);
    assertThat(Summaries.losses(List.of(outcome(Part.SIZES))).section().rows())
        .containsExactly(List.of(Part.SIZES.title(), "Mashona", "64 B: 0.50x"));
  }

  @Test
  void theReadmeHasEachFigureBesideTheFastestPeer() throws IOException {
    save(Part.THREADS, job -> job.contender() == Contender.LIBPMEMLOG ? 500 : nvlogWins(job));
    assertThat(Summaries.headlines(false, new Folder(out).load()).orElseThrow().section().rows())
        .contains(List.of("32 threads", "1,000 (300 ns)", "libpmemlog", "500 (300 ns)", "2.00x"));
    assertThat(Summaries.headlines(true, new Folder(out).load())).isEmpty();
  }

  @Test
  void aPageGetsTheBlocksThatWereMeasuredAndKeepsAllElse(@TempDir Path docs) throws IOException {
    save(Part.THREADS, ReportTest::nvlogWins);
    save(Part.SIZES, ReportTest::nvlogWins);
    String before = "Before, $1.\n<!-- report: threads -->\n";
    String after = "<!-- end -->\nBetween.\n<!-- report: recovery -->\nKept.\n<!-- end -->\n";
    Path page = Files.writeString(docs.resolve("page.md"), before + "Stale.\n" + after);

    assertThat(report("--no-run", "--update", docs.toString()).outputOfSuccess())
        .contains("| met", "Emulated PMEM is DRAM", "2 cores");
    assertThat(page)
        .content()
        .startsWith(before)
        .endsWith(after)
        .contains("](plots/threads.png)", "| Mashona ", "2 cores", "A quick run")
        .doesNotContain("Stale.");
    assertThat(ImageIO.read(docs.resolve("plots/threads.png").toFile())).isNotNull();
    assertThat(docs.resolve("plots/sizes.png")).doesNotExist();
  }

  @Test
  void theManualHasOneBlockForEachPublishedPartAndNoOtherToGoStale() throws IOException {
    var blocks = new ArrayList<String>();
    for (Path page : WriteUp.pages(List.of(Path.of("../README.md"), Path.of("../docs")))) {
      Pattern.compile("<!-- report: (.*) -->")
          .matcher(Files.readString(page))
          .results()
          .forEach(block -> blocks.add(block.group(1)));
    }
    var expected = new ArrayList<>(List.of("on-disk", "in-memory", "losses"));
    Part.published().forEach(part -> expected.add(part.toString()));
    assertThat(blocks).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aPageWithNoBlockIsRefusedBeforeAnythingRuns() throws IOException {
    Path page = Files.writeString(out.resolve("page.md"), "<!-- report: goals -->\nNo end.\n");
    Ending ending = report("--update", page.toString());
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("page.md has no block").hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{}", "{\"part\": ", "{part: FILE, quick: false, figures: {section: {}}}"})
  void aDamagedResultIsNamed(String json) throws IOException {
    Files.writeString(out.resolve("file.json"), json);
    Ending ending = report("--no-run");
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("file.json", "run its part again").hasLineCount(1);
  }

  private Ending report(String... options) {
    var arguments = new ArrayList<>(List.of("report", "--out", out.toString()));
    arguments.addAll(List.of(options));
    return Ending.of(arguments.toArray(String[]::new));
  }

  /** Returns the rows of a part's goals whose figure has these words, without part and figure. */
  private List<String> goals(Part part, String words) throws IOException {
    return Goals.judge(new Folder(out).load().values()).rows().stream()
        .filter(row -> row.getFirst().equals(part.toString()) && row.get(1).contains(words))
        .map(row -> String.join(" | ", row.subList(2, row.size())))
        .toList();
  }

  private static double nvlogWins(Job job) {
    return job.role() == Role.NVLOG ? 1000 : 100;
  }

  /** Parses a part's command lines, and returns their commands. */
  private List<Object> commands(Part part, boolean quick) throws IOException {
    Path release = Files.createDirectories(releases.resolve("0.1.0"));
    Files.writeString(release.resolve("nvlog-core.jar"), "");
    CommandSpec report = new CommandLine(Main.class).parseArgs("report").subcommand().commandSpec();
    var commands = new ArrayList<Object>();
    for (String line : part.lines()) {
      var invocation = new Invocation(line, report, Medium.EMULATED_PMEM, quick);
      var words = new ArrayList<>(List.of(invocation.toString().split(" ", -1)));
      if (RACES.contains(part)) {
        words.add("--release=" + release);
      }
      var parser = new CommandLine(Main.class).setCaseInsensitiveEnumValuesAllowed(true);
      commands.add(
          parser.parseArgs(words.toArray(String[]::new)).subcommand().commandSpec().userObject());
    }
    return commands;
  }

  /** A rate of 0 stands for a contender that was skipped. */
  private void save(Part part, ToDoubleFunction<Job> rate) throws IOException {
    var figures = new Figures();
    figures.notes().add("Emulated PMEM is DRAM.");
    for (Object command : commands(part, false)) {
      for (Heat heat : ((RaceCommand) command).heats()) {
        for (Job job : heat.jobs()) {
          List<Double> turns = List.of(rate.applyAsDouble(job));
          if (turns.getFirst() > 0) {
            figures.series().add(new Series(heat.name(), job.label(), job.role(), turns, 200, 300));
          }
        }
      }
    }
    save(part, figures);
  }

  private void save(Part part, Figures figures) throws IOException {
    new Folder(out)
        .save(
            new Outcome(part, true, "2026-01-01T00:00:00Z", 1, "2 cores.", part.lines(), figures));
  }

  private Outcome outcome(Part part) throws IOException {
    return Objects.requireNonNull(new Folder(out).load().get(part));
  }
}
