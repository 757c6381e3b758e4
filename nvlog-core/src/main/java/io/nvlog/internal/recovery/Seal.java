package io.nvlog.internal.recovery;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.ring.Ring;
import java.io.IOException;
import java.util.List;

/**
 * Makes a verdict final. Afterwards the ring is an unbroken run of whole frames and marked gaps, so
 * no reader has to know about holes. A crash at any point leaves the verdict as it was.
 */
final class Seal {
  private static final int CHUNK_LENGTH = 64 << 10;

  private final Ring ring;
  private final Verdict verdict;

  Seal(Ring ring, Verdict verdict) {
    this.ring = ring;
    this.verdict = verdict;
  }

  void run() throws IOException {
    if (verdict.stableLsn() == verdict.endLsn()) {
      return;
    }
    List<LsnRange> gaps = verdict.gaps();
    if (gaps.size() > 1) {
      // An earlier hole may be all that cuts off the frames in the last gap, so it has to stay a
      // hole until their marker is durable.
      mark(gaps.subList(gaps.size() - 1, gaps.size()));
      persist();
      mark(gaps.subList(0, gaps.size() - 1));
    } else {
      mark(gaps);
    }
    rewrite();
    persist();
    // Only now, since until its marker is durable a gap's frames are evidence.
    boolean erased = false;
    for (LsnRange gap : gaps) {
      erased |= eraseStamps(gap);
    }
    if (erased) {
      persist();
    }
  }

  /**
   * One marker covers a hole and all that is dropped behind it, so a gap is sealed all at once:
   * either the marker lands, or its line is still the hole that it was.
   */
  private void mark(List<LsnRange> gaps) throws IOException {
    for (LsnRange gap : gaps) {
      byte[] marker = ring.layout().gapMarker(gap.fromLsn(), gap.toLsn());
      // The stamp last. It must not complete half of a shorter marker from before a reboot.
      ring.store(gap.fromLsn() + Long.BYTES, marker, Long.BYTES, Long.BYTES);
      ring.store(gap.fromLsn(), marker, 0, Long.BYTES);
    }
  }

  /** What was read may be only in a cache, and after a failed sync that cache counts as clean. */
  private void rewrite() throws IOException {
    byte[] chunk = chunkFor(verdict.stableLsn(), verdict.endLsn());
    for (long lsn = verdict.stableLsn(); lsn < verdict.endLsn(); lsn += CHUNK_LENGTH) {
      int length = (int) Math.min(CHUNK_LENGTH, verdict.endLsn() - lsn);
      ring.load(lsn, chunk, 0, length);
      ring.store(lsn, chunk, 0, length);
    }
  }

  /** A reader that starts in the middle of a gap must not find a dropped frame there. */
  private boolean eraseStamps(LsnRange gap) throws IOException {
    byte[] zeros = new byte[Frame.GAP_MARKER_LENGTH];
    byte[] chunk = chunkFor(gap.fromLsn(), gap.toLsn());
    boolean erased = false;
    for (long lsn = gap.fromLsn() + Frame.LINE; lsn < gap.toLsn(); lsn += CHUNK_LENGTH) {
      int length = (int) Math.min(CHUNK_LENGTH, gap.toLsn() - lsn);
      ring.load(lsn, chunk, 0, length);
      for (int at = 0; at < length; at += Frame.LINE) {
        if (ring.layout().isStamped(chunk, at, lsn + at)) {
          ring.store(lsn + at, zeros, 0, zeros.length);
          erased = true;
        }
      }
    }
    return erased;
  }

  private static byte[] chunkFor(long fromLsn, long toLsn) {
    return new byte[Math.clamp(toLsn - fromLsn, 0, CHUNK_LENGTH)];
  }

  private void persist() throws IOException {
    ring.fence();
    ring.sync(verdict.stableLsn(), verdict.endLsn());
  }
}
