package io.nvlog.internal.backup;

import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.BackupManifest;
import io.nvlog.internal.format.BackupManifest.Part;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameSource;
import io.nvlog.internal.format.LogIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a backup's frames by LSN, stamped for any log. It has one checked part in memory. */
final class PartReader implements FrameSource {
  private final BackupFolder folder;
  private final NavigableMap<Long, Part> parts = new TreeMap<>();
  private final Frame stored;
  private final Frame wanted;
  private final byte[] bytes;

  private @Nullable Part loaded;

  PartReader(BackupFolder folder, BackupManifest manifest, LogIdentity stampFor) {
    this.folder = folder;
    this.stored = new Frame(manifest.identity().salt());
    this.wanted = new Frame(stampFor.salt());
    this.bytes = new byte[manifest.parts().stream().mapToInt(Part::length).max().orElse(0)];
    manifest.parts().forEach(part -> parts.put(part.fromLsn(), part));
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
      Part part = load(lsn + done);
      int at = (int) (lsn + done - part.fromLsn());
      int count = Math.min(length - done, part.length() - at);
      System.arraycopy(bytes, at, target, from + done, count);
      done += count;
    }
  }

  private Part load(long lsn) throws IOException {
    Part part = loaded;
    if (part != null && lsn >= part.fromLsn() && lsn < part.toLsn()) {
      return part;
    }
    Map.Entry<Long, Part> entry = parts.floorEntry(lsn);
    if (entry == null || lsn >= entry.getValue().toLsn()) {
      throw new LogDamagedException(folder.path(), lsn, "the backup has nothing here");
    }
    part = entry.getValue();
    loaded = null;
    folder.readPart(part, bytes);
    for (long at = part.lead(); at < part.length(); ) {
      at += wanted.adopt(bytes, (int) at, stored);
    }
    loaded = part;
    return part;
  }

  @Override
  public Path fileOf(long lsn) {
    Long fromLsn = parts.floorKey(lsn);
    return fromLsn == null ? folder.path() : folder.partFile(fromLsn);
  }

  @Override
  public void close() {}
}
