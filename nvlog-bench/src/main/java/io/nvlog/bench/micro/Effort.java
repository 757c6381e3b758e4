package io.nvlog.bench.micro;

import io.nvlog.bench.support.Positive;
import io.nvlog.bench.support.RingOption;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that trade time for precision, and those of the JVMs that are measured. */
public final class Effort {
  @Option(
      names = "--millis",
      paramLabel = "N",
      converter = Positive.class,
      description =
          "The length of a turn. It is longer on a disk, and with more threads than cores."
              + " Default: ${DEFAULT-VALUE}.")
  int turnMillis;

  @Option(
      names = "--turns",
      paramLabel = "N",
      converter = Positive.class,
      description = "How many turns each JVM takes. Default: ${DEFAULT-VALUE}.")
  int turns;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "How often it is all repeated with new JVMs. Default: ${DEFAULT-VALUE}.")
  int rounds = 1;

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "An option for each measured JVM, such as --jvm-option=-XX:+UseZGC.")
  List<String> jvmOptions = new ArrayList<>();

  @Mixin private final RingOption ring = new RingOption();

  /** Sets the defaults. */
  public Effort(int turnMillis, int turns) {
    this.turnMillis = turnMillis;
    this.turns = turns;
  }

  /** Returns the size of each contender's ring. */
  public long ringBytes() {
    return ring.bytes();
  }
}
