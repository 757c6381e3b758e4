package io.nvlog.bench.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class SamplesTest {
  @Test
  void anOutlierDoesNotMoveTheMedian() {
    var samples = new Samples();
    samples.add(190);
    samples.add(90);
    samples.add(100);
    assertThat(samples.median()).isEqualTo(100);
    assertThat(samples.quantile(0.25)).isEqualTo(95);
  }

  @Test
  void theMedianOfAnEvenNumberLiesBetweenTheMiddleTwo() {
    var samples = new Samples();
    samples.add(4);
    samples.add(1);
    assertThat(samples.median()).isEqualTo(2.5);
  }
}
