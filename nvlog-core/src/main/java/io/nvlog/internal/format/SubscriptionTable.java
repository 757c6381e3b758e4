package io.nvlog.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The section of a superblock that lists the subscriptions. One whose position is below the {@link
 * LogStart} has been invalidated.
 *
 * <pre>
 *   0  u64  the acknowledged position
 *   8  u8   length of the name
 *   9       the name, in UTF-8; then the next subscription
 * </pre>
 */
public final class SubscriptionTable {
  /** The most subscriptions that a log has. */
  public static final int MAX_COUNT = 32;

  /** The most bytes in a name. */
  public static final int MAX_NAME_LENGTH = 64;

  private static final int TAG = 10;
  private static final int PREFIX_LENGTH = Long.BYTES + 1;

  private SubscriptionTable() {}

  static SortedMap<String, Long> of(Extensions extensions) {
    SortedMap<String, Long> positions = new TreeMap<>();
    byte[] section = extensions.sections().getOrDefault(TAG, new byte[0]);
    for (int at = 0; at + PREFIX_LENGTH <= section.length; ) {
      int from = at + PREFIX_LENGTH;
      int length = Math.min(Byte.toUnsignedInt(section[from - 1]), section.length - from);
      positions.put(new String(section, from, length, UTF_8), Bytes.getLong(section, at));
      at = from + length;
    }
    return positions;
  }

  static Extensions addTo(Extensions extensions, SortedMap<String, Long> positions) {
    if (positions.isEmpty()) {
      return extensions.without(TAG);
    }
    int length =
        positions.keySet().stream().mapToInt(n -> PREFIX_LENGTH + n.getBytes(UTF_8).length).sum();
    byte[] section = new byte[length];
    ByteBuffer buffer = ByteBuffer.wrap(section).order(ByteOrder.LITTLE_ENDIAN);
    positions.forEach(
        (name, position) -> {
          byte[] bytes = name.getBytes(UTF_8);
          buffer.putLong(position).put((byte) bytes.length).put(bytes);
        });
    return extensions.with(TAG, section);
  }
}
