package io.nvlog.bench.micro;

import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.RingOption;
import picocli.CommandLine.Mixin;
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

  @Mixin private final RingOption ring;

  /** Sets the defaults. */
  public Effort(int iterationMillis, int rounds) {
    this(iterationMillis, rounds, new RingOption());
  }

  private Effort(int iterationMillis, int rounds, RingOption ring) {
    this.ring = ring;
    this.iterationMillis = iterationMillis;
    this.rounds = rounds;
  }

  /** Returns the same with iterations of half the length. */
  public Effort halved() {
    return new Effort(Math.ceilDiv(iterationMillis, 2), rounds, ring);
  }

  /** Returns the size of each contender's ring. */
  public long ringBytes() {
    return ring.bytes();
  }

  int ringMib() {
    return ring.mib();
  }
}
