package io.nvlog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.FlushPolicy;
import io.nvlog.bench.Ending;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.micro.Timing;
import io.nvlog.bench.oltp.Case;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Footprint;
import io.nvlog.bench.oltp.Plan;
import io.nvlog.bench.oltp.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives the report made-up rates, and checks what it concludes from them. */
final class ReportTest {
  private static final Sweeps QUICK = new Sweeps(Contender.NVLOG_EMULATED_PMEM, true);

  @TempDir Path out;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachModeMeasuresAllThatTheGoalsNeed(boolean quick) throws IOException {
    saveEverything(quick);
    assertThat(goals()).hasSize(15).allMatch(row -> row.endsWith("| yes"));
  }

  @Test
  void aGoalIsJudgedAgainstTheFasterPeerAndFailsOnOneBadValue() throws IOException {
    save(
        Part.SIZES,
        QUICK.sizes(),
        job ->
            switch (job.contender()) {
              case FLOOR -> 1500;
              case LIBPMEMLOG -> job.size() == 64 ? 800 : 100;
              case MASHONA -> 400;
              default -> 1000;
            });
    assertThat(goals().subList(0, 5))
        .containsExactly(
            "at most 1.35x | 1.50x at 64 B; 1.50x at 256 B | **no**",
            "at most 1.7x | 1.50x at 4096 B | yes",
            "at least 2x | 1.25x at 64 B; 2.50x at 256 B | **no**",
            "at least 1x | 2.50x at 4096 B | yes",
            "at least 4x |  | not measured");
  }

  @Test
  void aGoalDoesNotHoldByDefaultWhenAPeerWasSkipped() throws IOException {
    var withoutRocksDb = QUICK.file().stream().filter(job -> job.contender() != Contender.ROCKSDB);
    save(Part.FILE, withoutRocksDb.toList(), ReportTest::nvlogWins);
    assertThat(goals()).allMatch(row -> row.endsWith("| not measured"));
  }

  @Test
  void everyLossIsListedButNoneToAFloor() throws IOException {
    save(
        Part.THREADS,
        QUICK.threads(),
        job ->
            job.contender() == Contender.FLOOR
                    || (job.contender() == Contender.FANG && job.threads() == 2)
                ? 2000
                : 1000);
    assertThat(Losses.find(new Folder(out).load().values()).rows())
        .containsExactly(List.of("threads", "Fang's latch", "0.50x at 2 threads"));
  }

  @Test
  void aPageGetsTheBlocksThatWereMeasuredAndKeepsAllElse(@TempDir Path docs) throws IOException {
    saveEverything(true);
    String before = "Before, $1.\n<!-- report: threads -->\n";
    String after = "<!-- end -->\nBetween.\n<!-- report: recovery -->\nKept.\n<!-- end -->\n";
    Path page = Files.writeString(docs.resolve("page.md"), before + "Stale.\n" + after);

    assertThat(report("--no-run", "--update", page.toString()).outputOfSuccess())
        .contains("| must show", "Emulated PMEM is DRAM", "2 cores");
    assertThat(page)
        .content()
        .startsWith(before)
        .endsWith(after)
        .contains("](plots/threads.png)", "| Mashona ", "2 cores", "A quick run")
        .doesNotContain("Stale.");
    for (String plot : List.of("threads", "sizes", "oltp")) {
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
  @ValueSource(strings = {"", "{}", "{\"part\": "})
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

  /** Returns each goal's row without its claim. */
  private List<String> goals() throws IOException {
    return Goals.judge(new Folder(out).load()).rows().stream()
        .map(row -> String.join(" | ", row.subList(1, row.size())))
        .toList();
  }

  private static double nvlogWins(Job job) {
    return job.isNvlog() && job.policy() == FlushPolicy.ON_COMMIT ? 1000 : 100;
  }

  private void saveEverything(boolean quick) throws IOException {
    var sweeps = new Sweeps(Contender.NVLOG_EMULATED_PMEM, quick);
    save(Part.THREADS, sweeps.threads(), ReportTest::nvlogWins);
    save(Part.SIZES, sweeps.sizes(), ReportTest::nvlogWins);
    save(Part.TRANSACTIONS, sweeps.transactionsInMemory(), ReportTest::nvlogWins);
    save(Part.FILE, sweeps.file(), ReportTest::nvlogWins);
    save(Part.PAGE_CACHE, sweeps.pageCacheInMemory(), ReportTest::nvlogWins);
    save(Part.ALLOCATION, new Figures(List.of(), List.of(), Map.of("FILE", 0.0), List.of()));

    Plan plan = quick ? Plan.quick() : Plan.full();
    var results = new ArrayList<Result>();
    for (Case load : plan.cases()) {
      plan.configurations().forEach(configuration -> results.add(result(load, configuration)));
    }
    save(Part.OLTP, new Figures(List.of(), results, Map.of(), List.of()));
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

  private void save(Part part, List<Job> jobs, ToDoubleFunction<Job> rate) throws IOException {
    List<Measurement> all =
        jobs.stream()
            .distinct()
            .map(job -> new Measurement(job, "tmpfs", timing(rate.applyAsDouble(job))))
            .toList();
    save(part, new Figures(all, List.of(), Map.of(), new Pivot(all).sections(List.of())));
  }

  private static Timing timing(double rate) {
    return new Timing(List.of(rate), 1000, 100, 200, 300);
  }

  private void save(Part part, Figures figures) throws IOException {
    new Folder(out)
        .save(new Outcome(part, true, "2026-01-01T00:00:00Z", 1, "2 cores.", false, figures));
  }
}
