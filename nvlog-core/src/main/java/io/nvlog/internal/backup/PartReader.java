package io.nvlog.internal.backup;

import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.BackupManifest;
import io.nvlog.internal.format.BackupManifest.Part;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.LogIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Reads a backup's frames by LSN, stamped for any log. It has the last two checked parts in memory,
 * since a frame may lie across both.
 */
final class PartReader implements FrameSource {
  private final BackupFolder folder;
  private final NavigableMap<Long, Part> parts = new TreeMap<>();
  private final Frame stored;
  private final Frame wanted;
  private final int maxLength;
  private Slot current = new Slot();
  private Slot other = new Slot();

  private static final class Slot {
    byte[] bytes = {};
    long fromLsn;
    long toLsn;

    boolean holds(long lsn) {
      return lsn >= fromLsn && lsn < toLsn;
    }
  }

  PartReader(BackupFolder folder, BackupManifest manifest, LogIdentity stampFor) {
    this.folder = folder;
    this.stored = new Frame(manifest.identity().salt());
    this.wanted = new Frame(stampFor.salt());
    this.maxLength = manifest.parts().stream().mapToInt(Part::length).max().orElse(0);
    manifest.parts().forEach(part -> parts.put(part.fromLsn(), part));
  }

  BackupFolder folder() {
    return folder;
  }

  /** Returns the parts that start in a range. */
  Collection<Part> startingIn(long fromLsn, long toLsn) {
    return parts.subMap(fromLsn, toLsn).values();
  }

  /** Returns the lowest frame boundary that begins a part at or after an LSN, if there is one. */
  long boundaryAtOrAfter(long lsn) {
    return parts.tailMap(lsn, true).values().stream()
        .filter(part -> part.lead() < part.length())
        .mapToLong(part -> part.fromLsn() + part.lead())
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  /** Returns a frame boundary that is near an LSN which the backup has, and not above it. */
  long boundaryAtOrBefore(long lsn) {
    return parts.headMap(lsn, true).descendingMap().values().stream()
        .filter(part -> part.lead() < part.length() && part.fromLsn() + part.lead() <= lsn)
        .mapToLong(part -> part.fromLsn() + part.lead())
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void read(long lsn, byte[] target, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (!current.holds(lsn + done)) {
        turnTo(lsn + done);
      }
      int count = (int) Math.min(length - done, current.toLsn - lsn - done);
      System.arraycopy(
          current.bytes, (int) (lsn + done - current.fromLsn), target, from + done, count);
      done += count;
    }
  }

  private void turnTo(long lsn) throws IOException {
    Slot next = other;
    other = current;
    current = next;
    if (!next.holds(lsn)) {
      load(next, lsn);
    }
  }

  private void load(Slot slot, long lsn) throws IOException {
    Map.Entry<Long, Part> entry = parts.floorEntry(lsn);
    if (entry == null || lsn >= entry.getValue().toLsn()) {
      throw new LogDamagedException(folder.path(), lsn, "the backup has nothing here");
    }
    Part part = entry.getValue();
    slot.toLsn = 0;
    if (slot.bytes.length == 0) {
      slot.bytes = new byte[maxLength];
    }
    folder.readPart(part, slot.bytes);
    for (long at = part.lead(); at < part.length(); ) {
      at += wanted.adopt(slot.bytes, (int) at, stored);
    }
    slot.fromLsn = part.fromLsn();
    slot.toLsn = part.toLsn();
  }

  @Override
  public Path fileOf(long lsn) {
    Long fromLsn = parts.floorKey(lsn);
    return fromLsn == null ? folder.path() : folder.partFile(fromLsn);
  }

  @Override
  public void close() {}
}
