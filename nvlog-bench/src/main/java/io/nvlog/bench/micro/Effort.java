package io.nvlog.bench.micro;

import io.nvlog.bench.support.Positive;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that trade time for precision. */
final class Effort {
  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description = "The length of a JMH iteration. Default: ${DEFAULT-VALUE}.")
  int iterationMillis;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "How often the contenders take turns. Default: ${DEFAULT-VALUE}.")
  int rounds;

  Effort(int iterationMillis, int rounds) {
    this.iterationMillis = iterationMillis;
    this.rounds = rounds;
  }

  /** Measures the trials' throughput in turns, so that a drift of the machine hits them alike. */
  void race(List<Trial> trials) {
    for (int round = 0; round < rounds; round++) {
      trials.forEach(trial -> trial.measureThroughput(iterationMillis));
    }
  }
}
