package io.nvlog.internal.format;

import io.nvlog.error.MalformedDiffException;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The bytes of a page diff. Numbers are unsigned varints: seven bits a byte, lowest first, with the
 * top bit set on all but the last.
 *
 * <pre>
 *   u8      version, 1
 *   varint  page id
 *   varint  page length
 *   then, for each run of changed bytes:
 *   varint  (unchanged bytes since the last run) * 4 + min(run length, 4) - 1
 *   varint  run length - 4, only if the run has 4 bytes or more
 *   bytes   the run before, then the run after
 * </pre>
 *
 * A lone changed byte in a 4 KiB page so takes at most four bytes.
 */
public final class DiffLayout {
  private static final int VERSION = 1;
  private static final int LONG_RUN = 4;
  private static final int FIRST_WINDOW = 16;
  private static final int LAST_WINDOW = 1024;

  private final byte[] bytes;
  private final long pageId;
  private final int pageLength;
  private int position;
  private int runOffset;
  private int runLength;

  /** Reads the head of a diff, and stands before its first run. */
  public DiffLayout(byte[] bytes) throws MalformedDiffException {
    this.bytes = bytes;
    if (readVarint() != VERSION) {
      throw new MalformedDiffException(0, "an unknown version");
    }
    pageId = readVarint();
    pageLength = bounded(readVarint(), Integer.MAX_VALUE, "a page too long");
  }

  /** Returns the diff between two pages of one length. */
  public static byte[] encode(long pageId, MemorySegment before, MemorySegment after) {
    long length = before.byteSize();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writeVarint(out, VERSION);
    writeVarint(out, pageId);
    writeVarint(out, length);
    for (long end = 0; ; ) {
      long same = MemorySegment.mismatch(before, end, length, after, end, length);
      if (same < 0) {
        return out.toByteArray();
      }
      long start = end + same;
      end = nextUnchanged(before, after, start + 1);
      long run = end - start;
      writeVarint(out, same * LONG_RUN + Math.min(run, LONG_RUN) - 1);
      if (run >= LONG_RUN) {
        writeVarint(out, run - LONG_RUN);
      }
      out.writeBytes(before.asSlice(start, run).toArray(ValueLayout.JAVA_BYTE));
      out.writeBytes(after.asSlice(start, run).toArray(ValueLayout.JAVA_BYTE));
    }
  }

  /** Compares copies: unless the JIT inlines all of it, a segment's {@code get} takes 100 ns. */
  private static long nextUnchanged(MemorySegment before, MemorySegment after, long from) {
    long at = from;
    for (int step = FIRST_WINDOW; at < before.byteSize(); step = Math.min(4 * step, LAST_WINDOW)) {
      long count = Math.min(step, before.byteSize() - at);
      byte[] old = before.asSlice(at, count).toArray(ValueLayout.JAVA_BYTE);
      byte[] now = after.asSlice(at, count).toArray(ValueLayout.JAVA_BYTE);
      for (int i = 0; i < old.length; i++) {
        if (old[i] == now[i]) {
          return at + i;
        }
      }
      at += count;
    }
    return at;
  }

  /** Moves to the next run, and tells whether there is one. */
  public boolean nextRun() throws MalformedDiffException {
    position += 2 * runLength;
    runOffset += runLength;
    runLength = 0;
    if (position == bytes.length) {
      return false;
    }
    long head = readVarint();
    String outside = "a run outside the page";
    runOffset += bounded(Long.divideUnsigned(head, LONG_RUN), pageLength - runOffset, outside);
    long length = Long.remainderUnsigned(head, LONG_RUN) + 1;
    if (length == LONG_RUN) {
      length += bounded(readVarint(), pageLength, outside);
    }
    runLength = bounded(length, pageLength - runOffset, outside);
    if (2 * length > bytes.length - position) {
      throw new MalformedDiffException(position, "a run cut short");
    }
    return true;
  }

  /** Returns the id of the page. */
  public long pageId() {
    return pageId;
  }

  /** Returns the length of the page. */
  public int pageLength() {
    return pageLength;
  }

  /** Returns where the run starts in the page. */
  public int runOffset() {
    return runOffset;
  }

  /** Returns the length of the run. */
  public int runLength() {
    return runLength;
  }

  /** Returns where the diff has the run's old bytes. */
  public int beforeAt() {
    return position;
  }

  /** Returns where the diff has the run's new bytes. */
  public int afterAt() {
    return position + runLength;
  }

  private int bounded(long value, int max, String problem) throws MalformedDiffException {
    if (value < 0 || value > max) {
      throw new MalformedDiffException(position, problem);
    }
    return (int) value;
  }

  private long readVarint() throws MalformedDiffException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && position < bytes.length; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new MalformedDiffException(position, "an unfinished number");
  }

  private static void writeVarint(ByteArrayOutputStream out, long value) {
    long rest = value;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
  }
}
