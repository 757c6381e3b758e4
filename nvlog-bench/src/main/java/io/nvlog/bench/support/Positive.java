package io.nvlog.bench.support;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses an option that must be a whole number above zero. */
public final class Positive implements ITypeConverter<Integer> {
  @Override
  public Integer convert(String text) {
    if (!text.matches("0*[1-9][0-9]{0,8}")) {
      throw new TypeConversionException("'" + text + "' is not a whole number from 1 to 999999999");
    }
    return Integer.valueOf(text);
  }
}
