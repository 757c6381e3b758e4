package io.nvlog.cli;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a date and a time, year first. Without an offset, it is in this machine's time zone. */
final class TimeConverter implements ITypeConverter<Instant> {
  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("uuuu-M-d['T'][ ]H:mm[:ss]")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern("[ ]['UTC']['GMT'][XXX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  @Override
  public Instant convert(String value) {
    // Log files often have a comma before the milliseconds.
    String text = value.strip().replace(',', '.').replaceFirst("(?i) ?(UTC|GMT)$", "Z");
    TemporalAccessor parsed;
    try {
      parsed = FORMAT.parse(text);
    } catch (DateTimeParseException e) {
      throw new TypeConversionException(
          "'" + value + "' is not a time, such as '2027-03-01 14:05' or 2027-03-01T14:05:00Z");
    }
    LocalDateTime local = LocalDateTime.from(parsed);
    ZoneId zone =
        Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneId.systemDefault());
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new TypeConversionException(
          "the clocks changed around '" + value + "' in " + zone + "; add an offset, like +01:00");
    }
    return local.toInstant(offsets.getFirst());
  }
}
