package io.nvlog.cli.output;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Named facts, as aligned lines or as one JSON object. */
public final class Sheet {
  private final Json object;
  private final List<String> lines = new ArrayList<>();

  /** Starts a sheet whose JSON object is of a kind. */
  public Sheet(String kind) {
    this.object = new Json(kind);
  }

  /** Adds a fact that reads the same either way. */
  public Sheet add(String key, String label, Object value) {
    return add(key, value).line(label, value.toString());
  }

  /** Adds a fact to the JSON alone. */
  public Sheet add(String key, Object value) {
    object.with(key, value);
    return this;
  }

  /** Adds a line to the text alone. */
  public Sheet line(String label, String text) {
    lines.add("%-17s %s".formatted(label, text));
    return this;
  }

  /** Prints one of the two forms. */
  public void print(Terminal terminal, boolean json) throws IOException {
    for (String line : json ? List.of(object.toString()) : lines) {
      terminal.print(line);
    }
  }
}
