package io.nvlog.bench.plot;

import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.plot.LinePanels.Variable;
import io.nvlog.bench.report.Outcome;
import io.nvlog.bench.report.Plotter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Decides what each part's plot shows. */
public final class Plots implements Plotter {
  /** Needs no display. */
  public Plots() {
    System.setProperty("java.awt.headless", "true");
  }

  @Override
  public void draw(Outcome outcome, Path file) throws IOException {
    List<Measurement> all = outcome.figures().measurements();
    var sheet = new Sheet(List.of(outcome.memory(), outcome.conditions()), file);
    var onDisk = new Sheet(List.of(outcome.conditions()), file);
    var byThreads = new LinePanels(all, Variable.THREADS);
    switch (outcome.part()) {
      case FILE -> byThreads.draw("Synced appends of 256 B on a disk, by threads", onDisk);
      case VIRTUAL ->
          byThreads.draw("Synced appends of 256 B on a disk, by virtual threads", onDisk);
      case THREADS -> byThreads.draw("Appends of 256 B on persistent memory, by threads", sheet);
      case SIZES ->
          new LinePanels(all, Variable.SIZE)
              .draw("Appends from one thread on persistent memory, by size", sheet);
      default -> {
        // Its tables say it all.
      }
    }
  }
}
