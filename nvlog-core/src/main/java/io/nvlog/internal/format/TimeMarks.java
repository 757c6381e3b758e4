package io.nvlog.internal.format;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * When a log reached which LSN, as a list of marks in which no field ever falls. Immutable. When
 * the list outgrows its room it is thinned, so that the time between marks grows with their age.
 *
 * <p>A mark is three unsigned LEB128 numbers: the lines and the milliseconds since the mark before
 * it (since 0 for the first), and the lines back to its oldest frame.
 */
public final class TimeMarks {
  /** The marks of a new log. */
  public static final TimeMarks NONE = new TimeMarks(List.of());

  private static final int MAX_MARK_LENGTH = 30;
  private static final int DIGIT_BITS = 7;
  private static final int MORE = 1 << DIGIT_BITS;

  private final List<Mark> marks;

  /**
   * A moment in the life of a log.
   *
   * @param lsn where the log ended
   * @param millis the time since 1970, by which every commit below that LSN had been made
   * @param frameLsn no transaction that commits at or after the LSN began below this frame
   */
  public record Mark(long lsn, long millis, long frameLsn) {}

  private TimeMarks(List<Mark> marks) {
    this.marks = marks;
  }

  /** Returns the LSN of the newest mark, or where every log begins. */
  public long endLsn() {
    return marks.isEmpty() ? Superblock.FIRST_LSN : marks.getLast().lsn();
  }

  /** Adds a mark, if the log has grown. A clock that has gone back counts as standing still. */
  public TimeMarks plus(Mark mark) {
    if (mark.lsn() <= endLsn()) {
      return this;
    }
    Mark last = marks.isEmpty() ? new Mark(0, 0, Superblock.FIRST_LSN) : marks.getLast();
    List<Mark> longer = new ArrayList<>(marks.size() + 1);
    longer.addAll(marks);
    longer.add(
        new Mark(
            mark.lsn(),
            Math.max(mark.millis(), last.millis()),
            Math.max(mark.frameLsn(), last.frameLsn())));
    return new TimeMarks(longer);
  }

  /** Returns the newest position below which every commit is known to have been made by a time. */
  public long positionAt(long millis) {
    int later = indexOfFirst(mark -> mark.millis() > millis);
    return later == 0 ? Superblock.FIRST_LSN : marks.get(later - 1).lsn();
  }

  /** As {@link #positionAt(long)}, for any instant. */
  public long positionAt(Instant time) {
    return positionAt(TimeUnit.MILLISECONDS.convert(Duration.between(Instant.EPOCH, time)));
  }

  /** As {@link #millisOf}. A commit that has no mark yet was made just now. */
  public Instant timeOf(long lsn, long nowMillis) {
    long lastMillis = marks.isEmpty() ? 0 : marks.getLast().millis();
    return Instant.ofEpochMilli(millisOf(lsn).orElse(Math.max(nowMillis, lastMillis)));
  }

  /** Returns a time by which the commit at an LSN had been made, unless no mark follows it yet. */
  public OptionalLong millisOf(long lsn) {
    Optional<Mark> next = atOrAfter(lsn + 1);
    return next.isEmpty() ? OptionalLong.empty() : OptionalLong.of(next.get().millis());
  }

  /** Returns the first mark that is not below an LSN. */
  public Optional<Mark> atOrAfter(long lsn) {
    int index = indexOfFirst(mark -> mark.lsn() >= lsn);
    return index == marks.size() ? Optional.empty() : Optional.of(marks.get(index));
  }

  /** Returns the marks of a log that is cut off at a frame boundary. */
  public TimeMarks upTo(long lsn) {
    int later = indexOfFirst(mark -> mark.lsn() > lsn);
    if (later == marks.size()) {
      return this;
    }
    return new TimeMarks(List.copyOf(marks.subList(0, later)))
        .plus(new Mark(lsn, marks.get(later).millis(), Superblock.FIRST_LSN));
  }

  /** Drops the marks that say nothing about the log from a position on. */
  public TimeMarks from(long position) {
    int first = indexOfFirst(mark -> mark.lsn() > position) - 1;
    return first <= 0 ? this : new TimeMarks(List.copyOf(marks.subList(first, marks.size())));
  }

  private int indexOfFirst(Predicate<Mark> isLate) {
    int low = 0;
    for (int high = marks.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (isLate.test(marks.get(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Returns these marks if they fit in so many bytes, and otherwise few enough to leave room. */
  public TimeMarks within(int room) {
    if (length() <= room) {
      return this;
    }
    TimeMarks thinned = this;
    for (double share = 1e-4; thinned.length() > room - room / 8; share *= 1.25) {
      thinned = thinnedTo(share);
    }
    return thinned;
  }

  /** Drops each mark whose neighbours are no further apart than a share of their age. */
  private TimeMarks thinnedTo(double share) {
    long nowMillis = marks.getLast().millis();
    List<Mark> kept = new ArrayList<>(List.of(marks.getLast()));
    for (int i = marks.size() - 2; i >= 0; i--) {
      long laterMillis = kept.getLast().millis();
      long apart = laterMillis - marks.get(Math.max(0, i - 1)).millis();
      if (apart > share * (nowMillis - laterMillis + 1)) {
        kept.add(marks.get(i));
      }
    }
    return new TimeMarks(List.copyOf(kept.reversed()));
  }

  private int length() {
    int length = 0;
    Mark last = new Mark(0, 0, 0);
    for (Mark mark : marks) {
      length += lengthOf((mark.lsn() - last.lsn()) / Frame.LINE);
      length += lengthOf(mark.millis() - last.millis());
      length += lengthOf((mark.lsn() - mark.frameLsn()) / Frame.LINE);
      last = mark;
    }
    return length;
  }

  private static int lengthOf(long number) {
    return Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(number | 1), DIGIT_BITS);
  }

  byte[] encode() {
    byte[] bytes = new byte[length()];
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    Mark last = new Mark(0, 0, 0);
    for (Mark mark : marks) {
      put(buffer, (mark.lsn() - last.lsn()) / Frame.LINE);
      put(buffer, mark.millis() - last.millis());
      put(buffer, (mark.lsn() - mark.frameLsn()) / Frame.LINE);
      last = mark;
    }
    return bytes;
  }

  private static void put(ByteBuffer buffer, long number) {
    long rest = number;
    for (; (rest & -MORE) != 0; rest >>>= DIGIT_BITS) {
      buffer.put((byte) (rest | MORE));
    }
    buffer.put((byte) rest);
  }

  /** Reads marks, up to the first that no writer can have made. */
  static TimeMarks decode(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length + MAX_MARK_LENGTH));
    List<Mark> marks = new ArrayList<>();
    for (Mark last = new Mark(0, 0, 0); buffer.position() < bytes.length; last = marks.getLast()) {
      long lsn = last.lsn() + get(buffer) * Frame.LINE;
      long millis = last.millis() + get(buffer);
      long frameLsn = lsn - get(buffer) * Frame.LINE;
      if (lsn <= last.lsn() || millis < last.millis() || frameLsn > lsn) {
        break;
      }
      marks.add(new Mark(lsn, millis, frameLsn));
    }
    return new TimeMarks(marks);
  }

  private static long get(ByteBuffer buffer) {
    long number = 0;
    for (int shift = 0, digit = MORE; digit >= MORE && shift < Long.SIZE; shift += DIGIT_BITS) {
      digit = Byte.toUnsignedInt(buffer.get());
      number |= (long) (digit & ~MORE) << shift;
    }
    return number;
  }
}
