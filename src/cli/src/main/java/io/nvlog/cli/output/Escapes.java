package io.nvlog.cli.output;

import java.util.HexFormat;

/** Spells out whatever could drive a terminal, or hide in it. */
public final class Escapes {
  private static final HexFormat HEX = HexFormat.of();

  private Escapes() {}

  /** Returns bytes in quotes, as printable ASCII from which they can be read back. */
  public static String bytes(byte[] bytes, int offset, int length) {
    StringBuilder text = new StringBuilder(length + 2).append('"');
    for (int at = offset; at < offset + length; at++) {
      byte next = bytes[at];
      if (next == '"' || next == '\\') {
        text.append('\\').append((char) next);
      } else if (isPlain(next)) {
        text.append((char) next);
      } else {
        HEX.toHexDigits(text.append("\\x"), next);
      }
    }
    return text.append('"').toString();
  }

  /** Returns a JSON string in printable ASCII. */
  static String json(String text) {
    return '"' + line(text.replace("\\", "\\\\").replace("\"", "\\\""), false) + '"';
  }

  /** Returns text that stays on one line. Only with {@code unicode} may it go beyond ASCII. */
  static String line(String text, boolean unicode) {
    int at = 0;
    while (at < text.length() && isPlain(text.charAt(at))) {
      at++;
    }
    if (at == text.length()) {
      return text;
    }
    StringBuilder safe = new StringBuilder().append(text, 0, at);
    for (int next : text.substring(at).codePoints().toArray()) {
      if (isPlain(next) || (unicode && isVisible(next))) {
        safe.appendCodePoint(next);
      } else {
        for (char unit : Character.toChars(next)) {
          safe.append("\\u").append(HEX.toHexDigits(unit));
        }
      }
    }
    return safe.toString();
  }

  /** Tells whether a character shows as itself, and does nothing else. */
  public static boolean isVisible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.PRIVATE_USE,
          Character.UNASSIGNED,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }

  private static boolean isPlain(int character) {
    return character >= ' ' && character <= '~';
  }
}
