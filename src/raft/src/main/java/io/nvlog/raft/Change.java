package io.nvlog.raft;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One change to a node's state, and the owner of its bytes. Numbers are big-endian.
 *
 * <pre>
 * | kind (1) | index (8) | number (4) | length (4) | item | length (4) | item | ...
 * </pre>
 */
record Change(Kind kind, long index, int number, List<byte[]> items) {
  private static final int HEADER_LENGTH = Byte.BYTES + Long.BYTES + Integer.BYTES;

  /** What a change means. The codes are stored. */
  enum Kind {
    /** The item is the local endpoint. */
    ENDPOINT('L'),

    /** The item is the initial members. */
    MEMBERS('M'),

    /** The item is the term and the vote. */
    TERM('T'),

    /** The items are the entries from the index on. */
    ENTRIES('E'),

    /** A tombstone: the entries so far from the index on no longer count. */
    TRUNCATE('X'),

    /**
     * Starts afresh the snapshot at the index, which has that number of chunks. The items repeat
     * the newest change of each of the first three kinds, so that the log before it can go.
     */
    SNAPSHOT('S'),

    /** The item is the chunk with that number, of the snapshot at the index. */
    CHUNK('C'),

    /** A tombstone: the unfinished snapshot at the index no longer counts. */
    DISCARD('D');

    private final byte code;

    Kind(char code) {
      this.code = (byte) code;
    }

    private static Kind of(byte code) throws IOException {
      for (Kind kind : values()) {
        if (kind.code == code) {
          return kind;
        }
      }
      throw new IOException("a Raft record has the unknown kind " + code);
    }
  }

  static Change parse(byte[] bytes) throws IOException {
    if (bytes.length < HEADER_LENGTH) {
      throw new IOException("a Raft record has only " + bytes.length + " bytes");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    Kind kind = Kind.of(in.get());
    long index = in.getLong();
    int number = in.getInt();
    List<byte[]> items = new ArrayList<>();
    while (in.hasRemaining()) {
      int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
      if (length < 0 || length > in.remaining()) {
        throw new IOException("a Raft record has a bad length before byte " + in.position());
      }
      items.add(new byte[length]);
      in.get(items.getLast());
    }
    return new Change(kind, index, number, items);
  }

  byte[] toByteArray() {
    long length = HEADER_LENGTH;
    for (byte[] item : items) {
      length += (long) Integer.BYTES + item.length;
    }
    if (length >= Integer.MAX_VALUE) {
      throw new IllegalArgumentException("one call can persist less than 2 GiB, not " + length);
    }
    ByteBuffer out = ByteBuffer.allocate((int) length).put(kind.code).putLong(index).putInt(number);
    items.forEach(item -> out.putInt(item.length).put(item));
    return out.array();
  }
}
