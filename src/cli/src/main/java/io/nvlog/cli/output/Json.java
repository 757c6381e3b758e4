package io.nvlog.cli.output;

import java.util.Locale;

/** One flat JSON object, on one line of ASCII. Its first field, {@code kind}, says what it is. */
public final class Json {
  private final StringBuilder text = new StringBuilder("{");

  /** Starts an object of a kind. */
  public Json(String kind) {
    text.append("\"kind\":").append(Escapes.json(kind));
  }

  /** Spells a constant as the output does: {@code IN_DOUBT} is {@code in-doubt}. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Adds a field. Anything but a number or a boolean becomes a string. */
  public Json with(String key, Object value) {
    text.append(",\"").append(key).append("\":");
    text.append(
        switch (value) {
          case Number _, Boolean _ -> value;
          case Enum<?> constant -> Escapes.json(word(constant));
          default -> Escapes.json(value.toString());
        });
    return this;
  }

  @Override
  public String toString() {
    return text + "}";
  }
}
