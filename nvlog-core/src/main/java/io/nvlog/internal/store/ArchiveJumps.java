package io.nvlog.internal.store;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Jumps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the jumps in an archive, which may have no ring to list them. Each ends a segment. */
final class ArchiveJumps {
  private ArchiveJumps() {}

  /** Looks at the segments, given in order from their first LSN to their end. */
  static Jumps find(Archive archive, Map<Long, Long> segments) throws IOException {
    List<LsnRange> jumps = new ArrayList<>();
    long endLsn = Long.MAX_VALUE;
    for (Map.Entry<Long, Long> segment : segments.entrySet()) {
      long markerLsn = endLsn - Frame.LINE;
      if (segment.getKey() - markerLsn >= Jumps.MIN_LENGTH) {
        try (var cursor = new FrameCursor(new Frame(archive.identity().salt()), archive.reader())) {
          if (cursor.tryLoad(markerLsn, endLsn) && cursor.endLsn() > endLsn) {
            jumps.add(new LsnRange(markerLsn, cursor.endLsn()));
          }
        }
      }
      endLsn = segment.getValue();
    }
    return new Jumps(jumps);
  }
}
