package io.nvlog.narayana;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.arjuna.ats.arjuna.common.Uid;
import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One version of an object, whole, so that no older record is needed to read it. An entry with no
 * states is a removal. That cancels only the version that it names, and so may reach the log after
 * a newer one.
 *
 * <pre>
 * record: | "NAR" | format (1) | entry | entry | ...
 * entry:  | version (8) | Uid | type | a state for each of the four slots |
 * </pre>
 *
 * <p>The Uid, the type (UTF-8) and each state are a length (4) and that many bytes. An absent state
 * has the length -1. Numbers are big-endian.
 */
final class Entry {
  private static final int MAGIC_AND_FORMAT = 'N' << 24 | 'A' << 16 | 'R' << 8 | 1;

  final Key key;
  final long version;
  final States states;
  private final byte[] type;

  /** Where the newest copy is in the log. Guarded by the table's gate. */
  long lsn;

  Entry(Key key, long version, States states) {
    this.key = key;
    this.version = version;
    this.states = states;
    this.type = key.type().getBytes(UTF_8);
  }

  Entry removal() {
    return new Entry(key, version, States.NONE);
  }

  long encodedLength() {
    return states.encodedLength()
        + Long.BYTES
        + 2 * Integer.BYTES
        + key.uid().getBytes().length
        + type.length;
  }

  /** Commits the entries as one record, and notes in each where that is. */
  static void append(NvLog log, List<Entry> entries) throws IOException {
    long length = Integer.BYTES;
    for (Entry entry : entries) {
      length += entry.encodedLength();
    }
    long lsn =
        log.append(
            Math.toIntExact(length),
            out -> {
              out.putInt(MAGIC_AND_FORMAT);
              entries.forEach(entry -> entry.encode(out));
            });
    for (Entry entry : entries) {
      entry.lsn = lsn;
    }
  }

  private void encode(ByteBuffer out) {
    byte[] uid = key.uid().getBytes();
    out.putLong(version).putInt(uid.length).put(uid).putInt(type.length).put(type);
    states.encode(out);
  }

  static List<Entry> allIn(LogRecord record) throws IOException {
    ByteBuffer in = record.asByteBuffer();
    List<Entry> entries = new ArrayList<>();
    try {
      if (in.getInt() != MAGIC_AND_FORMAT) {
        throw new IOException(notOurs(record));
      }
      while (in.hasRemaining()) {
        long version = in.getLong();
        Uid uid = new Uid(take(in, in.getInt()));
        String type = new String(take(in, in.getInt()), UTF_8);
        Entry entry = new Entry(new Key(type, uid), version, States.decode(in));
        entry.lsn = record.lsn();
        entries.add(entry);
      }
    } catch (BufferUnderflowException e) {
      throw new IOException(notOurs(record), e);
    }
    return entries;
  }

  static byte[] take(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static String notOurs(LogRecord record) {
    return "the record at LSN %d is not a Narayana store's, or a newer version wrote it"
        .formatted(record.lsn());
  }
}
