package io.nvlog.cli.output;

import java.util.List;
import java.util.Locale;

/** Amounts in words, the same in every locale. */
public final class Amounts {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Amounts() {}

  /** Returns a size, such as "64.0 MiB". */
  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return count(bytes, "byte");
    }
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    double scaled = (double) bytes / (1L << (10 * power));
    return String.format(Locale.ROOT, "%.1f %s", scaled, UNITS.get(power - 1));
  }

  /** Returns a number with its noun, such as "1 record" or "2 records". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
