package io.nvlog.bench.demo;

import io.nvlog.Durability;
import io.nvlog.bench.oltp.Database;
import io.nvlog.bench.support.MediumFacts;
import java.nio.file.Path;

/** One way to give Derby a log: a row of the demo's table. */
sealed interface Setup {
  Database database();

  /** Returns where the log is, such as {@code disk (ext4)}. */
  String place();

  /** Returns what an acknowledged commit survives. */
  Durability durability();

  default String name() {
    return switch (this) {
      case Stock _ -> "stock Derby, log on " + place();
      case Nvlog nvlog -> "nvlog " + nvlog.facts().medium() + ", ring on " + place();
    };
  }

  /** Derby's own log. */
  record Stock(Database database, String place, Durability durability) implements Setup {}

  /** nvlog in its place. */
  record Nvlog(Database database, String place, Path ring, MediumFacts facts) implements Setup {
    @Override
    public Durability durability() {
      return facts.durability();
    }
  }
}
