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
    switch (outcome.part()) {
      case THREADS ->
          new LinePanels(all, Variable.THREADS)
              .draw("Time for a durable 256 B append, by threads (lower is better)", sheet);
      case SIZES ->
          new LinePanels(all, Variable.SIZE)
              .draw("Time for a durable append from one thread, by size (lower is better)", sheet);
      case OLTP -> new OltpPanels(outcome.figures().oltp()).draw(sheet);
      default -> {
        // Its tables say it all.
      }
    }
  }
}
