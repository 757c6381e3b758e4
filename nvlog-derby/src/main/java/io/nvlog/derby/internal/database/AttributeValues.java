package io.nvlog.derby.internal.database;

import io.nvlog.Medium;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.derby.shared.common.error.StandardException;

/** Reads the values of URL attributes in the forms that people type. */
public final class AttributeValues {
  private static final long MIN_CAPACITY = 1L << 20;
  private static final long MAX_CAPACITY = 16L << 40;
  private static final long MAX_MILLIS = 3_600_000;
  private static final String NUMBER = "(\\d+(?:\\.\\d+)?)\\s*";
  private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:([kmgt])(?:i?b)?|b)?");
  private static final Pattern TIME = Pattern.compile(NUMBER + "(ms|s)?");

  private AttributeValues() {}

  /** Every unit is a power of 1024, as in the JVM's own options. */
  public static long capacity(String name, String value) throws StandardException {
    Matcher size = SIZE.matcher(normal(value));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2));
      long bytes = scaled(size.group(1), 1L << (10 * power));
      if (bytes >= MIN_CAPACITY && bytes <= MAX_CAPACITY) {
        return bytes;
      }
    }
    throw Refusals.badAttribute(name, value, "give a size from 1m to 16t, such as 64m");
  }

  static long millis(String name, String value) throws StandardException {
    Matcher time = TIME.matcher(normal(value));
    if (time.matches()) {
      long millis = scaled(time.group(1), "s".equals(time.group(2)) ? 1000 : 1);
      if (millis <= MAX_MILLIS) {
        return millis;
      }
    }
    throw Refusals.badAttribute(name, value, "give a time from 0 to 3600s, such as 200ms");
  }

  public static Medium medium(String name, String value) throws StandardException {
    String letters = normal(value).replaceAll("[-_ ]", "");
    for (Medium medium : Medium.values()) {
      if (spelling(medium).replace("-", "").equals(letters)) {
        return medium;
      }
    }
    throw Refusals.badAttribute(name, value, "use auto, pmem, file, emulated-pmem or page-cache");
  }

  public static boolean flag(String name, String value) throws StandardException {
    return switch (normal(value)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw Refusals.badAttribute(name, value, "use true or false");
    };
  }

  /** Returns a constant as a URL spells it: {@code PAGE_CACHE} is {@code page-cache}. */
  static String spelling(Enum<?> constant) {
    return normal(constant.name()).replace('_', '-');
  }

  private static String normal(String value) {
    return value.strip().toLowerCase(Locale.ROOT);
  }

  /** Saturates, so that a huge number is out of range instead of wrapping into it. */
  private static long scaled(String number, long unit) {
    BigDecimal product = new BigDecimal(number).multiply(BigDecimal.valueOf(unit));
    return product.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }
}
