package io.nvlog.derby.internal.record;

import org.apache.derby.iapi.services.io.CompressedNumber;

/**
 * Reads the start of a record's plaintext, as {@link RecordCodec#decodeHead} gives it.
 *
 * <pre>
 * format id (2) | group (1 or 2) | format id (2) | transaction (2 to 8) | operation's format id (2)
 * </pre>
 */
public final class RecordHead {
  private static final int FORMAT_ID_LENGTH = 2;

  private RecordHead() {}

  public static int group(byte[] head) {
    return CompressedNumber.readInt(head, FORMAT_ID_LENGTH);
  }

  public static long transaction(byte[] head) {
    return CompressedNumber.readLong(head, transactionOffset(head));
  }

  public static int operation(byte[] head) {
    int offset = transactionOffset(head) + CompressedNumber.sizeLong(transaction(head));
    return Byte.toUnsignedInt(head[offset]) << Byte.SIZE | Byte.toUnsignedInt(head[offset + 1]);
  }

  private static int transactionOffset(byte[] head) {
    return 2 * FORMAT_ID_LENGTH + CompressedNumber.sizeInt(group(head));
  }
}
