package io.nvlog.cli.inspect;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Works out which bytes of which file hold each LSN. */
final class Extents {
  private Extents() {}

  /** Places a range that has no jump in it. */
  private interface Placer {
    List<Extent> place(long fromLsn, long toLsn);
  }

  private static List<Extent> aroundJumps(
      Jumps jumps, Path file, long fromLsn, long toLsn, Placer placer) {
    List<Extent> extents = new ArrayList<>();
    long lsn = fromLsn;
    for (LsnRange jump : jumps.ranges()) {
      long skipFromLsn = Math.max(lsn, jump.fromLsn() + Frame.LINE);
      long skipToLsn = Math.min(toLsn, jump.toLsn());
      if (skipFromLsn < skipToLsn) {
        extents.addAll(placer.place(lsn, skipFromLsn));
        extents.add(Extent.skipped(file, skipFromLsn, skipToLsn));
        lsn = skipToLsn;
      }
    }
    extents.addAll(placer.place(lsn, toLsn));
    return extents;
  }

  /** Places the LSNs from the head on in a ring file. */
  static List<Extent> ofRing(Path file, long fileSize, Superblock block, long toLsn) {
    return aroundJumps(
        block.jumps(),
        file,
        block.headLsn(),
        toLsn,
        (from, to) -> inRing(file, fileSize, block, from, to));
  }

  private static List<Extent> inRing(
      Path file, long fileSize, Superblock block, long fromLsn, long toLsn) {
    List<Extent> extents = new ArrayList<>();
    for (long lsn = fromLsn; lsn < toLsn; ) {
      long offset = block.jumps().place(lsn) % block.capacity();
      long endLsn = Math.min(toLsn, lsn + block.capacity() - offset);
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
  static List<Extent> cover(
      List<Extent> found, Jumps jumps, long fromLsn, long toLsn, Path folder) {
    return aroundJumps(jumps, folder, fromLsn, toLsn, (from, to) -> cover(found, from, to, folder));
  }

  private static List<Extent> cover(List<Extent> found, long fromLsn, long toLsn, Path folder) {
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
