package io.nvlog.bench.oltp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

final class ResultTest {
  @Test
  void driftThatBothMetIsNoErrorOfTheirRatio() {
    assertThat(result(20.0, 60.0, 40.0).ratioError(result(10.0, 30.0, 20.0)))
        .isCloseTo(0, within(1e-12));
  }

  @Test
  void roundsThatDisagreeAreAnError() {
    assertThat(result(90.0, 110.0).ratioError(result(50.0, 50.0))).isCloseTo(0.2, within(1e-12));
    assertThat(result(90.0).ratioError(result(50.0))).isNaN();
  }

  @Test
  void startsArePooledInOrderSoThatRoundsStayPaired() {
    assertThat(Result.pooled(List.of(result(1.0, 2.0), result(3.0))).rounds())
        .containsExactly(1.0, 2.0, 3.0);
  }

  private static Result result(Double... rounds) {
    var none = new Footprint(0, 0, 0);
    return new Result(
        Benchmark.TPC_B,
        1,
        0,
        Configuration.NVLOG,
        0,
        List.of(rounds),
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        none,
        0);
  }
}
