package io.nvlog.internal.backup;

import io.nvlog.LsnRange;
import io.nvlog.error.BackupMismatchException;
import io.nvlog.internal.format.BackupManifest;
import io.nvlog.internal.format.BackupManifest.Fingerprint;
import io.nvlog.internal.format.BackupManifest.Part;
import io.nvlog.internal.format.BackupManifest.PointFile;
import io.nvlog.internal.format.BackupPoint;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Adds one backup to a folder. It writes only new files, and replaces the manifest when they are
 * all stable, so a failure at any step leaves the earlier backups as they were.
 */
public final class Backup {
  private final Host host;
  private final Disk disk;
  private final BackupFolder folder;
  private final Source source;
  private final BackupPoint point;
  private final LogIdentity identity;
  private final Frame layout;
  private final Jumps jumps;
  private final Pace pace;
  private final BackupProgress progress;

  private Fingerprint lastFrame = new Fingerprint(0, 0);
  private long doneBytes;
  private long totalBytes;

  /**
   * A log to back up.
   *
   * @param file its ring
   * @param point what to back up; every frame in its range is whole
   * @param cursor reads those frames, and stays the caller's
   * @param copiedBelow hears now and then which of them are no longer needed
   * @param commits tells whether the backup may be in the way of commits
   */
  public record Source(
      Path file,
      BackupPoint point,
      FrameCursor cursor,
      LongConsumer copiedBelow,
      Pace.Commits commits) {}

  /**
   * What a backup did.
   *
   * @param point what it holds
   * @param copiedBytes how much of that the folder did not have yet
   */
  public record Result(BackupPoint point, long copiedBytes) {}

  private Backup(Host host, Source source, Path folder, BackupProgress progress)
      throws IOException {
    this.host = host;
    this.disk = host.disk();
    this.folder = new BackupFolder(disk, folder);
    this.source = source;
    this.point = source.point();
    this.identity = point.block().identity();
    this.layout = new Frame(identity.salt());
    this.jumps = point.block().jumps();
    this.pace = new Pace(host.scheduler(), source.commits());
    this.progress = progress;
  }

  /** Backs a log up; see {@link io.nvlog.NvLog#backupTo}. */
  public static Result take(Host host, Source source, Path folder, BackupProgress progress)
      throws IOException {
    return new Backup(host, source, folder, progress).take();
  }

  private Result take() throws IOException {
    try (var _ = folder.claim()) {
      BackupManifest earlier = begin();
      try {
        return addTo(earlier);
      } catch (IOException | RuntimeException e) {
        // By the manifest that is there now: the failure may have come after its replacement.
        Resources.closeAfter(e, () -> folder.deleteUnlisted(folder.findManifest().orElseThrow()));
        throw e;
      }
    }
  }

  /** The manifest comes first, so that files without one are known to have lost it. */
  private BackupManifest begin() throws IOException {
    Optional<BackupManifest> found = folder.findManifest();
    if (found.isPresent()) {
      folder.deleteUnlisted(checked(found.get()));
      return found.get();
    }
    BackupManifest empty = BackupManifest.empty(identity);
    folder.publish(empty);
    return empty;
  }

  private BackupManifest checked(BackupManifest earlier) throws IOException {
    if (earlier.points().isEmpty()) {
      return earlier;
    }
    if (!earlier.identity().equals(identity)) {
      throw mismatch("another log, " + earlier.identity().id());
    }
    folder.checkComplete(earlier);
    if (earlier.endLsn() > point.endLsn()) {
      throw mismatch(
          "this log up to LSN %d, and the log ends at %d: it is an older copy"
              .formatted(earlier.endLsn(), point.endLsn()));
    }
    long lastLsn = earlier.lastFrame().lsn();
    if (lastLsn >= point.firstLsn()
        && !(source.cursor().tryLoad(lastLsn, point.endLsn())
            && Fingerprint.of(lastLsn, loadedBytes()).equals(earlier.lastFrame()))) {
      throw mismatch(
          "a copy of this log that has other records at LSN %d, or some that the log has lost"
              .formatted(lastLsn));
    }
    return earlier;
  }

  private BackupMismatchException mismatch(String whose) {
    return new BackupMismatchException(
        source.file(), folder.path() + " holds the backups of " + whose + "; use a new folder");
  }

  private Result addTo(BackupManifest earlier) throws IOException {
    List<LsnRange> missing = missingFrom(earlier);
    List<Part> parts = new ArrayList<>(earlier.parts());
    List<PointFile> points = new ArrayList<>(earlier.points());
    lastFrame = earlier.lastFrame();
    totalBytes = missing.stream().mapToLong(r -> jumps.distance(r.fromLsn(), r.toLsn())).sum();
    try (NewFiles files = new NewFiles(host);
        PartWriter writer = new PartWriter(disk, folder, files, pace)) {
      for (LsnRange range : missing) {
        copy(range, writer);
      }
      source.copiedBelow().accept(point.endLsn());
      progress.at(totalBytes, totalBytes);
      parts.addAll(writer.finish());
      parts.sort(Comparator.comparingLong(Part::fromLsn));
      byte[] bytes = point.encode();
      Path file = folder.pointFile(points.size());
      files.write(disk, file, bytes.length, output -> output.write(bytes, bytes.length));
      points.add(new PointFile(bytes.length, BackupManifest.checksum(bytes, bytes.length)));
    }
    disk.syncFolder(folder.path());
    folder.publish(new BackupManifest(identity, parts, points, lastFrame));
    return new Result(point, totalBytes);
  }

  /** Besides what is new, that may be segments which were trimmed by hand and have come back. */
  private List<LsnRange> missingFrom(BackupManifest earlier) {
    List<LsnRange> missing = new ArrayList<>();
    long lsn = point.firstLsn();
    for (Part part : earlier.parts()) {
      if (part.fromLsn() > lsn) {
        missing.add(new LsnRange(lsn, part.fromLsn()));
      }
      lsn = Math.max(lsn, jumps.stopAfterFirst(part.toLsn() - Frame.LINE, part.toLsn()));
    }
    if (lsn < point.endLsn()) {
      missing.add(new LsnRange(lsn, point.endLsn()));
    }
    return missing;
  }

  /** The cursor checks every frame, so damage in the log does not get into the backup. */
  private void copy(LsnRange range, PartWriter writer) throws IOException {
    FrameCursor cursor = source.cursor();
    long reportLsn = range.fromLsn();
    for (long lsn = range.fromLsn(); lsn < range.toLsn(); lsn = cursor.endLsn()) {
      if (lsn >= reportLsn) {
        source.copiedBelow().accept(lsn);
        progress.at(doneBytes, totalBytes);
        pace.at(doneBytes);
        reportLsn = lsn + BackupFolder.CALL_LENGTH;
      }
      cursor.load(lsn, range.toLsn());
      byte[] bytes = loadedBytes();
      int length = cursor.type() == FrameType.GAP ? bytes.length : cursor.length();
      long footprint = jumps.distance(lsn, cursor.endLsn());
      writer.add(lsn, bytes, length, footprint);
      doneBytes += footprint;
      if (cursor.endLsn() >= point.endLsn()) {
        lastFrame = Fingerprint.of(lsn, bytes);
      }
    }
  }

  /** A gap gets a new marker, since in a log that was opened read-only it may have none. */
  private byte[] loadedBytes() {
    FrameCursor cursor = source.cursor();
    if (cursor.type() != FrameType.GAP) {
      return cursor.bytes();
    }
    return cursor.endLsn() - cursor.lsn() >= Jumps.MIN_LENGTH
        ? layout.jumpMarker(cursor.lsn(), cursor.endLsn())
        : layout.gapMarker(cursor.lsn(), cursor.endLsn());
  }
}
