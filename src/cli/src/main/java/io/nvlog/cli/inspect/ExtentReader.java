package io.nvlog.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.nvlog.LsnRange;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.medium.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads adjoining extents by LSN. What is absent or unreadable comes as zeros, in which no frame is
 * whole, so that a walk goes on past it.
 */
final class ExtentReader implements FrameSource {
  private static final int BLOCK_LENGTH = 256 << 10;
  private static final int PAGE_LENGTH = 4096;
  private static final LsnRange NOTHING = new LsnRange(0, 0);

  private final Disk disk;
  private final NavigableMap<Long, Extent> extents = new TreeMap<>();
  private final NavigableMap<Long, String> faults = new TreeMap<>();

  private final byte[] block = new byte[BLOCK_LENGTH];
  private LsnRange loaded = NOTHING;
  private @Nullable Path openPath;
  private @Nullable FileBytes openFile;

  ExtentReader(Disk disk, List<Extent> extents) {
    this.disk = disk;
    extents.forEach(extent -> this.extents.put(extent.fromLsn(), extent));
  }

  Extent extentOf(long lsn) {
    return requireNonNull(extents.floorEntry(lsn)).getValue();
  }

  /** Returns the first error that reading met in a range, or null. */
  @Nullable String faultIn(long fromLsn, long toLsn) {
    Map.Entry<Long, String> fault = faults.higherEntry(fromLsn - PAGE_LENGTH);
    return fault != null && fault.getKey() < toLsn ? fault.getValue() : null;
  }

  @Override
  public void read(long lsn, byte[] target, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      long next = lsn + done;
      if (next < loaded.fromLsn() || next >= loaded.toLsn()) {
        loaded = NOTHING; // a load that fails leaves nothing to trust
        loaded = loadBlock(next);
      }
      int part = (int) Math.min(length - done, loaded.toLsn() - next);
      System.arraycopy(block, (int) (next - loaded.fromLsn()), target, from + done, part);
      done += part;
    }
  }

  private LsnRange loadBlock(long lsn) throws IOException {
    Extent extent = extentOf(lsn);
    if (lsn >= extent.toLsn()) {
      throw new IllegalArgumentException("LSN " + lsn + " is past the end, " + extent.toLsn());
    }
    FileBytes file = extent.absence() == null ? open(extent.file()) : null;
    long blockLsn = Math.max(extent.fromLsn(), lsn & -BLOCK_LENGTH);
    long endLsn = Math.min(extent.toLsn(), (lsn & -BLOCK_LENGTH) + BLOCK_LENGTH);
    Extent part = extent.slice(blockLsn, endLsn);
    int length = (int) (endLsn - blockLsn);
    if (file == null) {
      Arrays.fill(block, (byte) 0);
    } else {
      try {
        file.input().read(part.offset(), block, 0, length);
      } catch (IOException e) {
        loadPageByPage(file, part);
      }
    }
    return new LsnRange(blockLsn, endLsn);
  }

  /** One bad sector must not cost the rest of its block. */
  private void loadPageByPage(FileBytes file, Extent part) {
    for (long lsn = part.fromLsn(); lsn < part.toLsn(); ) {
      long offset = part.offsetOf(lsn);
      int at = (int) (lsn - part.fromLsn());
      int length = (int) Math.min(part.toLsn() - lsn, PAGE_LENGTH - offset % PAGE_LENGTH);
      try {
        file.input().read(offset, block, at, length);
      } catch (IOException e) {
        Arrays.fill(block, at, at + length, (byte) 0);
        faults.put(lsn, e.getMessage() == null ? "it ends early" : e.getMessage());
      }
      lsn += length;
    }
  }

  /** Returns null for a segment that has been deleted since it was listed. */
  private @Nullable FileBytes open(Path path) throws IOException {
    if (!path.equals(openPath)) {
      close();
      try {
        openFile = FileBytes.open(disk, path);
      } catch (NoSuchFileException e) {
        openFile = null;
      }
      openPath = path;
    }
    return openFile;
  }

  @Override
  public Path fileOf(long lsn) {
    return extentOf(lsn).file();
  }

  @Override
  public void close() throws IOException {
    FileBytes file = openFile;
    openFile = null;
    openPath = null;
    if (file != null) {
      file.close();
    }
  }
}
