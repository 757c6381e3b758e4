package io.nvlog.bench.report;

import java.io.IOException;
import java.nio.file.Path;

/** Draws a part's plot. */
public interface Plotter {
  /** Writes a PNG file if the part has a plot. */
  void draw(Outcome outcome, Path file) throws IOException;
}
