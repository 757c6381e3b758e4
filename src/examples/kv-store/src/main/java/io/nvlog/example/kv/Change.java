package io.nvlog.example.kv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.Optional;

/**
 * A key's new value, or its removal. As bytes it is the key's length, the value's length or -1, the
 * key and the value.
 */
record Change(String key, Optional<String> value) {
  static Change parse(ByteBuffer bytes) {
    int keyLength = bytes.getInt();
    int valueLength = bytes.getInt();
    String key = text(bytes, keyLength);
    return new Change(
        key, valueLength < 0 ? Optional.empty() : Optional.of(text(bytes, valueLength)));
  }

  /** Refuses half a surrogate pair, which {@code getBytes} would turn into another string. */
  byte[] toByteArray() throws CharacterCodingException {
    ByteBuffer keyBytes = UTF_8.newEncoder().encode(CharBuffer.wrap(key));
    ByteBuffer valueBytes = UTF_8.newEncoder().encode(CharBuffer.wrap(value.orElse("")));
    return ByteBuffer.allocate(2 * Integer.BYTES + keyBytes.remaining() + valueBytes.remaining())
        .putInt(keyBytes.remaining())
        .putInt(value.isPresent() ? valueBytes.remaining() : -1)
        .put(keyBytes)
        .put(valueBytes)
        .array();
  }

  void applyTo(Map<String, String> map) {
    value.ifPresentOrElse(text -> map.put(key, text), () -> map.remove(key));
  }

  private static String text(ByteBuffer bytes, int length) {
    byte[] text = new byte[length];
    bytes.get(text);
    return new String(text, UTF_8);
  }
}
