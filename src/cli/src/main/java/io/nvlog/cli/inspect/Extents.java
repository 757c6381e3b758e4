package io.nvlog.cli.inspect;

import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.SuperblockLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Works out which bytes of which file hold each LSN. */
final class Extents {
  private Extents() {}

  /** Places a range of at most one lap in a ring file. */
  static List<Extent> ofRing(Path file, long fileSize, long capacity, long fromLsn, long toLsn) {
    List<Extent> extents = new ArrayList<>();
    for (long lsn = fromLsn; lsn < toLsn; ) {
      long offset = lsn % capacity;
      long endLsn = Math.min(toLsn, lsn + capacity - offset);
      extents.addAll(ofFile(file, fileSize, lsn, endLsn, SuperblockLayout.HEADER_LENGTH + offset));
      lsn = endLsn;
    }
    return extents;
  }

  /** Places a range in a file that may end too soon. */
  static List<Extent> ofFile(Path file, long fileSize, long fromLsn, long toLsn, long offset) {
    long cutLsn = fromLsn + (Math.clamp(fileSize - offset, 0, toLsn - fromLsn) & -Frame.LINE);
    List<Extent> extents = new ArrayList<>();
    if (cutLsn > fromLsn) {
      extents.add(new Extent(file, fromLsn, cutLsn, offset, null));
    }
    if (cutLsn < toLsn) {
      extents.add(
          new Extent(file, cutLsn, toLsn, offset + cutLsn - fromLsn, "the file is cut short"));
    }
    return extents;
  }

  /** Covers a range exactly with an archive's sorted extents, and absent ones between them. */
  static List<Extent> cover(List<Extent> found, long fromLsn, long toLsn, Path folder) {
    String missing = "no segment holds it";
    List<Extent> extents = new ArrayList<>();
    long lsn = fromLsn;
    for (Extent extent : found) {
      long startLsn = Math.max(lsn, extent.fromLsn());
      long endLsn = Math.min(toLsn, extent.toLsn());
      if (startLsn < endLsn) {
        if (lsn < startLsn) {
          extents.add(Extent.absent(folder, lsn, startLsn, missing));
        }
        extents.add(extent.slice(startLsn, endLsn));
        lsn = endLsn;
      }
    }
    if (lsn < toLsn) {
      extents.add(Extent.absent(folder, lsn, toLsn, missing));
    }
    return extents;
  }
}
