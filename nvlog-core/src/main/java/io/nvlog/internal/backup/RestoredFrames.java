package io.nvlog.internal.backup;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The bytes of a restored log, by their {@linkplain Jumps#place places}: the backup's frames up to
 * the cut, the marker of the new jump, and one line of gap after the jump. As a source of frames,
 * it gives the same bytes by their LSNs.
 */
final class RestoredFrames implements RingFiles.Frames, FrameSource {
  private final PartReader parts;
  private final Jumps jumps;
  private final long cutLsn;
  private final long endingPlace;
  private final byte[] ending;
  private final BackupProgress progress;
  private final long totalBytes;

  private long doneBytes;

  RestoredFrames(PartReader parts, Superblock block, BackupProgress progress) {
    this.parts = parts;
    this.jumps = block.jumps();
    this.progress = progress;
    this.totalBytes = jumps.distance(block.start().frameLsn(), block.stableLsn());
    LsnRange jump = jumps.ranges().getLast();
    Frame layout = new Frame(block.identity().salt());
    byte[] gap = layout.gapMarker(jump.toLsn(), block.stableLsn());
    this.cutLsn = jump.fromLsn();
    this.endingPlace = jumps.place(cutLsn);
    this.ending = Arrays.copyOf(layout.jumpMarker(jump.fromLsn(), jump.toLsn()), 2 * Frame.LINE);
    System.arraycopy(gap, 0, ending, Frame.LINE, gap.length);
  }

  PartReader parts() {
    return parts;
  }

  /** Returns where the stretch from an LSN on may end, on a frame boundary, to be this long. */
  long boundaryAfter(long lsn, long length) {
    return jumps.stopAfterFirst(lsn, parts.boundaryAtOrAfter(lsn + length));
  }

  @Override
  public void load(long place, byte[] target, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      long next = place + done;
      int count = length - done;
      if (next >= endingPlace) {
        System.arraycopy(ending, (int) (next - endingPlace), target, from + done, count);
      } else {
        long lsn = jumps.lsnAt(next);
        long toLsn = jumps.stopAfterFirst(lsn, jumps.lsnAt(Math.min(next + count, endingPlace)));
        count = (int) jumps.distance(lsn, toLsn);
        parts.read(lsn, target, from + done, count);
      }
      done += count;
    }
    doneBytes += length;
    progress.at(doneBytes, totalBytes);
  }

  @Override
  public void read(long lsn, byte[] target, int from, int length) throws IOException {
    if (lsn < cutLsn) {
      parts.read(lsn, target, from, length);
    } else {
      System.arraycopy(ending, (int) (jumps.place(lsn) - endingPlace), target, from, length);
    }
  }

  @Override
  public Path fileOf(long lsn) {
    return parts.fileOf(lsn);
  }

  @Override
  public void close() {}
}
