package io.nvlog.bench.oltp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.MemoryOptions;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** No test looks at how fast anything was. */
final class ComparisonTest {
  private static final Case LOAD = new Case(Benchmark.SINGLE_ROW, 2);

  @TempDir static Path folder;
  private static Findings findings;

  @BeforeAll
  static void compare() throws Exception {
    var pace = new Pace(Duration.ofMillis(10), 2, Duration.ofMillis(10));
    findings =
        Comparison.run(
            new Plan(List.of(LOAD), Configuration.STANDARD, 0.01, pace, Duration.ZERO),
            new Prices(0, 1e9, 1e9 / 4),
            CommandLine.populateCommand(new DiskOption(), "--disk", folder.toString()),
            CommandLine.populateCommand(new MemoryOptions(), "--tmpfs", folder.toString()),
            _ -> {});
  }

  @Test
  void everyConfigurationIsMeasuredAndChecked() {
    assertThat(findings.problems()).isEmpty();
    assertThat(findings.results()).map(Result::configuration).isEqualTo(Configuration.STANDARD);
    for (Result result : findings.results()) {
      assertThat(result.rounds()).hasSize(2).allMatch(perSecond -> perSecond > 0);
      assertThat(result.p50Micros()).isPositive().isLessThanOrEqualTo(result.p999Micros());
      assertThat(result.loggingShare()).isBetween(0.0, 1.0);
    }
    assertThat(findings.notes()).anyMatch(note -> note.contains("not TPC results"));
  }

  @Test
  void nothingIsLeftBehind() {
    assertThat(folder).isEmptyDirectory();
    assertThat(ProcessHandle.current().children())
        .noneMatch(child -> child.info().commandLine().orElse("").contains(folder.toString()));
  }

  @Test
  void eachConfigurationPaysForWhatItKeepsInNvram() {
    Footprint allInNvram = result(Configuration.STOCK_ALL_NVRAM).footprint();
    Footprint logInNvram = result(Configuration.STOCK_LOG_NVRAM).footprint();
    Result nvlog = result(Configuration.NVLOG);
    assertThat(result(Configuration.STOCK_DISK).footprint().nvram()).isZero();
    assertThat(allInNvram.disk()).isZero();
    assertThat(logInNvram.nvram()).isPositive();
    assertThat(logInNvram.disk()).isPositive().isEqualTo(logInNvram.dram());
    assertThat(nvlog.footprint().nvram()).isEqualTo(64 << 20);
    assertThat(nvlog.dollars())
        .isCloseTo((64 << 20) + (double) nvlog.footprint().disk() / 4, within(1.0));
  }

  @Test
  void aFailedCheckFailsTheCommand() {
    var figures = new Figures();
    findings.addTo(figures);
    assertThat(figures.series()).hasSameSizeAs(findings.results());
    var failed = new Findings(findings.results(), List.of("lost"), List.of());
    assertThatThrownBy(() -> failed.addTo(figures))
        .isInstanceOf(BenchException.class)
        .hasMessageContaining("lost");
  }

  @Test
  void withNoOptionsTheCommandRunsThePublishedPlan() {
    assertThat(plan()).isEqualTo(Plan.full());
    assertThat(plan("--quick")).isEqualTo(Plan.quick());
  }

  @Test
  void optionsMultiplyIntoCases() {
    assertThat(plan("--workloads=TATP,tpc-c", "--clients=3", "--tatp-reads=0,50").cases())
        .containsExactly(
            new Case(Benchmark.TATP, 3, 0),
            new Case(Benchmark.TATP, 3, 50),
            new Case(Benchmark.TPC_C, 3));
  }

  @Test
  void theHotRowIsRacedOnOneDiskAndOneBranch() {
    Plan plan = plan("--workloads=hot-row", "--sync-delay-micros=1000");
    assertThat(plan.configurations()).isEqualTo(Configuration.SAME_DISK);
    assertThat(plan.cases()).map(Case::clients).containsExactly(1, 8, 32);
    assertThat(plan.syncDelay()).hasMillis(1);
    assertThat(Benchmark.HOT_ROW.workload(1, 32, 0)).isEqualTo(new TpcB(1, 100_000));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --workloads=tpc-h     | is not one of single-row, tpc-b, tatp, tpc-c
          --configurations=fast | is not one of stock-disk,
          --tatp-reads=101      | 101% reads: it must be from 0 to 100
          --scale=0             | a scale of 0.0: it must be from
          --scale=NaN           | a scale of NaN: it must be from
          --clients=100000      | 100000 clients: there must be from 1 to
          --configurations=nvlog --sync-delay-micros=1 | would slow the NVRAM mount
          --workloads=import --clients=2 | it has one client
          --workloads=restart --clients=2 | it has one client
          --nvram-price=-1      | -1.0 for NVRAM
          """)
  void aBadOptionIsRefusedWithItsReason(String options, String reason) {
    var errors = new StringWriter();
    int status =
        new CommandLine(new OltpCommand())
            .setErr(new PrintWriter(errors))
            .execute(options.split(" "));
    assertThat(status).isEqualTo(2);
    assertThat(errors.toString()).contains(reason);
  }

  private static Result result(Configuration configuration) {
    return findings.find(LOAD, configuration).orElseThrow();
  }

  private static Plan plan(String... options) {
    return CommandLine.populateCommand(new OltpCommand(), options).plan();
  }
}
