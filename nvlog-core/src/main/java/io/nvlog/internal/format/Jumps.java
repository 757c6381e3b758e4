package io.nvlog.internal.format;

import io.nvlog.LsnRange;
import io.nvlog.error.PositionDiscardedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The LSNs that restores have skipped. Immutable.
 *
 * <p>A restored log keeps its LSNs up to the point of the restore, and goes on far above any that
 * the discarded history can have reached. So a position from that history can be told from every
 * position of this log. A <em>jump</em> takes one line of the log, for its {@linkplain
 * Frame#jumpMarker marker}, and a frame or a gap always follows it.
 *
 * <p>The superblock lists the jumps in a section, oldest first, as two u64 each: the LSN of the
 * marker, and the LSN at which the log goes on.
 */
public final class Jumps {
  /** Those of a log that was never restored. */
  public static final Jumps NONE = new Jumps(List.of());

  /** No jump is shorter. As no ring is larger, a {@link #place} is never below a marker. */
  public static final long MIN_LENGTH = Superblock.MAX_CAPACITY;

  /** The most that a superblock lists. */
  public static final int MAX_COUNT = 64;

  /** The required feature of a log that has jumps. */
  static final int FEATURE = 1 << 8;

  private static final int TAG = 20;
  private static final int ENTRY_LENGTH = 2 * Long.BYTES;

  private final List<LsnRange> ranges;

  /** Takes each jump from its marker to where the log goes on, oldest first. */
  public Jumps(List<LsnRange> ranges) {
    this.ranges = List.copyOf(ranges);
  }

  static Jumps of(Extensions extensions) {
    byte[] section = extensions.sections().get(TAG);
    if (section == null) {
      return NONE;
    }
    List<LsnRange> ranges = new ArrayList<>();
    for (int at = 0; at + ENTRY_LENGTH <= section.length; at += ENTRY_LENGTH) {
      ranges.add(new LsnRange(Bytes.getLong(section, at), Bytes.getLong(section, at + Long.BYTES)));
    }
    return new Jumps(ranges);
  }

  /** Returns a superblock that lists these jumps. */
  public Superblock addTo(Superblock block) {
    if (ranges.isEmpty()) {
      return block;
    }
    byte[] section = new byte[ranges.size() * ENTRY_LENGTH];
    for (int i = 0; i < ranges.size(); i++) {
      Bytes.putLong(section, i * ENTRY_LENGTH, ranges.get(i).fromLsn());
      Bytes.putLong(section, i * ENTRY_LENGTH + Long.BYTES, ranges.get(i).toLsn());
    }
    return block.withExtensions(block.extensions().with(TAG, section).requiring(FEATURE));
  }

  /** Returns each jump from its marker to where the log goes on, oldest first. */
  public List<LsnRange> ranges() {
    return ranges;
  }

  /**
   * Returns where a ring has the byte at an LSN, modulo its capacity. Older history is moved up to
   * meet the newer, so from the last jump on, this is the LSN itself.
   */
  public long place(long lsn) {
    long place = lsn;
    for (int i = ranges.size() - 1; i >= 0 && lsn < ranges.get(i).fromLsn() + Frame.LINE; i--) {
      place += ranges.get(i).toLsn() - ranges.get(i).fromLsn() - Frame.LINE;
    }
    return place;
  }

  /** Returns the LSN that has a {@link #place}. */
  public long lsnAt(long place) {
    long lsn = place;
    for (int i = ranges.size() - 1; i >= 0 && lsn < ranges.get(i).toLsn(); i--) {
      lsn -= ranges.get(i).toLsn() - ranges.get(i).fromLsn() - Frame.LINE;
    }
    return lsn;
  }

  /** Returns how many bytes of log lie between two LSNs. */
  public long distance(long fromLsn, long toLsn) {
    return place(toLsn) - place(fromLsn);
  }

  /** Returns {@code toLsn}, or where the log goes on after the first jump on the way there. */
  public long stopAfterFirst(long fromLsn, long toLsn) {
    for (LsnRange jump : ranges) {
      if (jump.fromLsn() >= fromLsn && jump.fromLsn() < toLsn) {
        return jump.toLsn();
      }
    }
    return toLsn;
  }

  /** Refuses an LSN or a position that a restore has skipped. */
  public void check(Path file, long lsn) throws PositionDiscardedException {
    for (int i = 0; i < ranges.size(); i++) {
      if (lsn > ranges.get(i).fromLsn() && lsn < ranges.get(i).toLsn()) {
        throw new PositionDiscardedException(file, lsn, ranges.get(i).fromLsn());
      }
    }
  }
}
