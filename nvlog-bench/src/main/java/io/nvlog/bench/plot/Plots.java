package io.nvlog.bench.plot;

import io.nvlog.bench.report.Outcome;
import io.nvlog.bench.report.Plotter;
import java.io.IOException;
import java.nio.file.Path;

/** Decides what each part's plot shows. */
public final class Plots implements Plotter {
  /** Needs no display. */
  public Plots() {
    System.setProperty("java.awt.headless", "true");
  }

  @Override
  public void draw(Outcome outcome, Path file) throws IOException {
    String across =
        switch (outcome.part()) {
          case FILE, THREADS -> "threads";
          case VIRTUAL -> "virtual threads";
          case SIZES -> "bytes in a record";
          default -> "";
        };
    if (!across.isEmpty()) { // the tables of the others say it all
      var sheet = new Sheet(outcome.smallPrint(), file);
      new LinePanels(outcome.pivot(), across).draw(outcome.part().title(), sheet);
    }
  }
}
