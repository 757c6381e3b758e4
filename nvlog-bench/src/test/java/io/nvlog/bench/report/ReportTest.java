package io.nvlog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.bench.Ending;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Heat;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.micro.Timing;
import io.nvlog.bench.oltp.Case;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Findings;
import io.nvlog.bench.oltp.Footprint;
import io.nvlog.bench.oltp.Plan;
import io.nvlog.bench.oltp.Result;
import io.nvlog.bench.scenario.Idle;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives the report made-up rates, and checks what it concludes from them. */
final class ReportTest {
  private static final Sweeps SWEEPS =
      new Sweeps(Contender.NVLOG_EMULATED_PMEM, List.of(Releases.CURRENT, "0.1.0"));

  private static final Section NO_TABLE = new Table("nothing").section();

  @TempDir Path out;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachModeMeasuresAllThatTheGoalsNeed(boolean quick) throws IOException {
    saveEverything(quick);
    assertThat(goals("")).hasSize(33).allMatch(row -> row.endsWith("| yes"));
  }

  @Test
  void aGoalIsJudgedAgainstTheFastestPeer() throws IOException {
    save(
        Part.FILE,
        job -> job.isCurrent() ? 1200 : job.contender() == Contender.ROCKSDB ? 1000 : 100);
    assertThat(goals("file-32"))
        .containsExactly(
            "rate at least 1.1x 0.1.0 | 12.00x | 300 ns / 300 ns | yes",
            "rate at least 1.5x the fastest syncing peer | 1.20x | 300 ns / 300 ns | **no**");
  }

  @Test
  void aGoalOfTimeIsAnUpperLimit() throws IOException {
    save(Part.SIZES, job -> job.contender() == Contender.FLOOR ? 1500 : 1000);
    assertThat(goals("size-"))
        .extracting(row -> row.replace(" | 300 ns / 300 ns", ""))
        .containsExactly(
            "time at most 1.45x the floor | 1.50x | **no**",
            "time at most 1.45x the floor | 1.50x | **no**",
            "time at most 1.65x the floor | 1.50x | yes",
            "time at most 2.1x the floor | 1.50x | yes");
  }

  @ParameterizedTest
  @CsvSource({"1100, 0.91x the bandwidth, yes", "1200, 0.83x the bandwidth, **no**"})
  void thePageCacheMayBeBehindChronicleOnlyAtTheDisksBandwidth(
      double disk, String share, String met) throws IOException {
    save(
        Part.PAGE_CACHE,
        job -> job.isNvlog() ? 1000 : job.contender() == Contender.CHRONICLE ? 2000 : disk);
    assertThat(goals("page-cache-disk").getFirst()).contains("0.50x; " + share).endsWith(met);
  }

  @Test
  void aGoalDoesNotHoldByDefaultWhenAPeerWasSkipped() throws IOException {
    save(Part.FILE, job -> job.contender() == Contender.ROCKSDB ? 0 : nvlogWins(job));
    assertThat(goals("file-32").getLast()).endsWith("syncing peer |  |  | not measured");
  }

  @Test
  void theWorstMediumDecidesTheGoalOfIdleLogs() throws IOException {
    saveIdle(
        new Idle(Releases.CURRENT, Medium.FILE, 0.5, 501),
        new Idle(Releases.CURRENT, Medium.PAGE_CACHE, 2, 1),
        new Idle("0.1.0", Medium.FILE, 30, 1500));
    assertThat(goals("idle").getFirst()).endsWith("| 2.00%, 501 threads |  | **no**");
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
    assertThat(Losses.find(new Folder(out).load().values()).rows())
        .containsExactly(List.of("Appends on PMEM, by size", "Mashona", "0.50x at 64 B"));
  }

  @Test
  void derbyGetsARowForEachConfigurationAndAColumnForEachWorkload() {
    Plan plan = DerbyPart.plan(false);
    var results = new ArrayList<Result>();
    for (Case load : plan.cases()) {
      plan.configurations().forEach(configuration -> results.add(result(load, configuration)));
    }

    assertThat(DerbyPart.section(plan, new Findings(results, List.of(), List.of())).markdown())
        .containsPattern("single-row \\| +TPC-B \\| +TATP \\| +TPC-C \\|")
        .containsPattern("stock, disk +\\|( +100 \\(3 µs\\) \\|){4}")
        .containsPattern("nvlog, ring in NVRAM +\\|( +2,000 \\(3 µs\\) \\|){4}");
  }

  @Test
  void aPageGetsTheBlocksThatWereMeasuredAndKeepsAllElse(@TempDir Path docs) throws IOException {
    saveEverything(true);
    String before = "Before, $1.\n<!-- report: threads -->\n";
    String after = "<!-- end -->\nBetween.\n<!-- report: recovery -->\nKept.\n<!-- end -->\n";
    Path page = Files.writeString(docs.resolve("page.md"), before + "Stale.\n" + after);

    assertThat(report("--no-run", "--update", page.toString()).outputOfSuccess())
        .contains("| met", "Emulated PMEM is DRAM", "2 cores");
    assertThat(page)
        .content()
        .startsWith(before)
        .endsWith(after)
        .contains("](plots/threads.png)", "| Mashona ", "2 cores", "A quick run")
        .doesNotContain("Stale.");
    for (String plot : List.of("file", "virtual", "threads", "sizes")) {
      assertThat(ImageIO.read(docs.resolve("plots/" + plot + ".png").toFile())).isNotNull();
    }
  }

  @Test
  void aPageWithNoBlockIsRefusedBeforeAnythingRuns() throws IOException {
    Path page = Files.writeString(out.resolve("page.md"), "<!-- report: goals -->\nNo end.\n");
    Ending ending = report("--update", page.toString());
    assertThat(ending.status()).isEqualTo(1);
    assertThat(ending.output()).contains("page.md is not a file with a block").hasLineCount(1);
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

  /** Returns the rows of the goals whose load begins so, without the load. */
  private List<String> goals(String load) throws IOException {
    return Goals.judge(new Folder(out).load().values()).rows().stream()
        .filter(row -> row.getFirst().startsWith(load))
        .map(row -> String.join(" | ", row.subList(1, row.size())))
        .toList();
  }

  private static double nvlogWins(Job job) {
    return job.isCurrent() ? 1000 : 100;
  }

  private void saveEverything(boolean quick) throws IOException {
    for (Part part : Part.values()) {
      List<Heat> heats = SWEEPS.of(part);
      if (!heats.isEmpty()) {
        save(
            part,
            quick ? heats.stream().map(Goals::narrow).toList() : heats,
            ReportTest::nvlogWins);
      }
    }
    saveIdle(new Idle(Releases.CURRENT, Medium.FILE, 0, 0));
  }

  private static Result result(Case load, Configuration configuration) {
    double rate = configuration.usesNvlog() ? 2000 : 100;
    var footprint = new Footprint(1, 1, 1);
    return new Result(
        load.benchmark(),
        load.clients(),
        load.readPercent(),
        configuration,
        rate,
        List.of(rate),
        1,
        2,
        3,
        0,
        0,
        0,
        0,
        footprint,
        1);
  }

  private void saveIdle(Idle... all) throws IOException {
    save(Part.IDLE, new Figures(List.of(), List.of(), List.of(all), NO_TABLE));
  }

  private void save(Part part, ToDoubleFunction<Job> rate) throws IOException {
    save(part, SWEEPS.of(part), rate);
  }

  /** A rate of 0 stands for a contender that was skipped. */
  private void save(Part part, List<Heat> heats, ToDoubleFunction<Job> rate) throws IOException {
    var all = new ArrayList<Measurement>();
    for (Heat heat : heats) {
      for (Job job : heat.jobs()) {
        var timing = new Timing(List.of(rate.applyAsDouble(job)), 100, 200, 300, 400, 256, 0, 0);
        if (timing.perSecond() > 0) {
          all.add(new Measurement(heat.name(), job, "tmpfs", timing));
        }
      }
    }
    save(part, Figures.of(all, new Pivot(all).section(List.of())));
  }

  private void save(Part part, Figures figures) throws IOException {
    new Folder(out)
        .save(new Outcome(part, true, "2026-01-01T00:00:00Z", 1, "2 cores.", false, figures));
  }
}
