package io.nvlog.cli;

import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an LSN as messages give it, or in hexadecimal as the names of segments do. */
final class LsnConverter implements ITypeConverter<Long> {
  private static final Pattern DECIMAL = Pattern.compile("0|[1-9]\\d*|[1-9]\\d{0,2}([,_]\\d{3})+");
  private static final Pattern HEXADECIMAL = Pattern.compile("0[xX]\\p{XDigit}+");

  @Override
  public Long convert(String value) {
    String text = value.strip();
    try {
      if (DECIMAL.matcher(text).matches()) {
        return Long.parseLong(text.replaceAll("[,_]", ""));
      }
      if (HEXADECIMAL.matcher(text).matches()) {
        return Long.parseLong(text.substring(2), 16);
      }
    } catch (NumberFormatException e) {
      throw new TypeConversionException("'" + value + "' is too large for an LSN");
    }
    // Leading zeros are refused: they come from a segment's name, and so are not decimal.
    throw new TypeConversionException("'" + value + "' is not an LSN, such as 4096 or 0x1000");
  }
}
