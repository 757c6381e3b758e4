package io.nvlog.sim;

import java.util.random.RandomGenerator;

/** How much of what is not yet stable reaches the medium. A unit is a word or a sector. */
public enum Landing {
  NOTHING(0, 1),
  EVERYTHING(1, 1),

  /** Each write lands whole or not at all, which leaves holes between whole frames. */
  SOME_WRITES(0.5, 1),

  /** Each unit lands or not, which tears nearly everything. */
  SOME_UNITS(1, 0.5),

  /** Few units are missing, which leaves frames that look whole. */
  MOST_UNITS(1, 0.95),

  /** Most writes land, and a few of those are torn. */
  MOST_WRITES(0.8, 0.98);

  private final double writeChance;
  private final double unitChance;

  Landing(double writeChance, double unitChance) {
    this.writeChance = writeChance;
    this.unitChance = unitChance;
  }

  /** Picks one. */
  public static Landing any(RandomGenerator random) {
    return values()[random.nextInt(values().length)];
  }

  boolean landsWrite(RandomGenerator random) {
    return random.nextDouble() < writeChance;
  }

  boolean landsUnit(RandomGenerator random) {
    return random.nextDouble() < unitChance;
  }

  /** Decides on a change of a folder or of a file's length. */
  boolean landsMetadata(RandomGenerator random) {
    return landsWrite(random) && landsUnit(random);
  }
}
