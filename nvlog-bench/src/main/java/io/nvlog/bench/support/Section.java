package io.nvlog.bench.support;

import java.util.List;

/** A finished table and the sentences that qualify it, as plain data that can be stored. */
public record Section(List<String> headings, List<List<String>> rows, List<String> notes) {

  /** Returns it as Markdown. */
  public String markdown() {
    return notes.isEmpty() ? table().toString() : table() + "\n" + String.join("\n", notes) + "\n";
  }

  private Table table() {
    var table = new Table(headings.toArray(String[]::new));
    rows.forEach(row -> table.row(row.toArray(String[]::new)));
    return table;
  }
}
