package io.nvlog.bench.support;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A table that reads well in a terminal and is Markdown too. Numbers are aligned to the right. */
public final class Table {
  private static final String NUMBER = "([0-9]([^a-wyz]|[nµm/ ]s)*)?";

  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();

  /** Starts a table with these columns. */
  public Table(String... headings) {
    this.headings = List.of(headings);
  }

  /** Formats a number with thousands separators and no fraction. */
  public static String whole(double value) {
    return String.format(Locale.ROOT, "%,.0f", value);
  }

  /** Formats a number with two decimals. */
  public static String decimal(double value) {
    return String.format(Locale.ROOT, "%,.2f", value);
  }

  /** Formats a number with three significant digits. */
  public static String rounded(double value) {
    BigDecimal digits = BigDecimal.valueOf(value).round(new MathContext(3));
    return String.format(Locale.ROOT, "%,." + Math.max(0, digits.scale()) + "f", digits);
  }

  /** Formats nanoseconds with two significant digits, in the unit that suits them. */
  public static String duration(double nanos) {
    BigDecimal digits = BigDecimal.valueOf(nanos).round(new MathContext(2));
    int thousands = Math.clamp((digits.precision() - digits.scale() - 1) / 3, 0, 3);
    return digits.movePointLeft(3 * thousands).stripTrailingZeros().toPlainString()
        + List.of(" ns", " µs", " ms", " s").get(thousands);
  }

  /** Formats one quantity as a multiple of another. */
  public static String ratio(double value, double base) {
    return decimal(value / base) + "x";
  }

  /** Adds a row, with one cell for each column. */
  public void row(String... cells) {
    if (cells.length != headings.size()) {
      throw new IllegalArgumentException(
          "a row has " + cells.length + " cells, but there are " + headings.size() + " columns");
    }
    rows.add(List.of(cells));
  }

  /** Prints the table, then the notes that qualify it and the machine. */
  public void print(String... notes) {
    System.out.println();
    System.out.println(this);
    List.of(notes).forEach(System.out::println);
    System.out.println(Machine.describe());
  }

  /** Returns the table as plain data, with the notes that qualify it. */
  public Section section(String... notes) {
    return new Section(headings, List.copyOf(rows), List.of(notes));
  }

  @Override
  public String toString() {
    var lines = new StringBuilder[rows.size() + 2];
    for (int line = 0; line < lines.length; line++) {
      lines[line] = new StringBuilder("|");
    }
    for (int column = 0; column < headings.size(); column++) {
      appendColumn(column, lines);
    }
    return String.join("\n", lines) + "\n";
  }

  private void appendColumn(int column, StringBuilder[] lines) {
    List<String> cells = rows.stream().map(row -> row.get(column)).toList();
    String heading = headings.get(column);
    int width = Math.max(heading.length(), cells.stream().mapToInt(String::length).max().orElse(0));
    boolean numeric = cells.stream().allMatch(cell -> cell.matches(NUMBER));
    String format = numeric ? " %" + width + "s |" : " %-" + width + "s |";
    lines[0].append(String.format(format, heading));
    lines[1].append("-".repeat(width + 1)).append(numeric ? ":|" : "-|");
    for (int row = 0; row < cells.size(); row++) {
      lines[row + 2].append(String.format(format, cells.get(row)));
    }
  }
}
