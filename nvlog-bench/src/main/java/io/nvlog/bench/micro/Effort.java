package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.Positive;
import picocli.CommandLine.Option;

/** The options that trade time for precision. */
public final class Effort {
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

  @Option(
      names = "--ring-mib",
      paramLabel = "N",
      converter = Positive.class,
      description = "The size of each contender's ring. Default: ${DEFAULT-VALUE}.")
  int ringMib = (int) (Target.RING_BYTES >> 20);

  /** Sets the defaults. */
  public Effort(int iterationMillis, int rounds) {
    this.iterationMillis = iterationMillis;
    this.rounds = rounds;
  }

  /** Returns the same with iterations of half the length. */
  public Effort halved() {
    var half = new Effort(Math.ceilDiv(iterationMillis, 2), rounds);
    half.ringMib = ringMib;
    return half;
  }

  /** Returns the length of an iteration. */
  public int iterationMillis() {
    return iterationMillis;
  }

  /** Returns the size of each contender's ring. */
  public long ringBytes() {
    return (long) ringMib << 20;
  }
}
