package io.nvlog.internal.backup;

import io.nvlog.internal.format.BackupManifest;
import io.nvlog.internal.format.BackupPoint;
import io.nvlog.internal.format.Superblock;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What can be restored from a folder. Backups whose frames meet form a <em>run</em>. A new run
 * begins where the log had freed frames that no backup had copied.
 */
public final class Catalog {
  private final BackupFolder folder;
  private final BackupManifest manifest;
  private final List<Entry> entries = new ArrayList<>();

  /**
   * One backup.
   *
   * @param taken when
   * @param runLsn where its run begins
   * @param earliestLsn the lowest position to which its run can be restored, for which it has to
   *     have a checkpoint or the very start of the log
   * @param endLsn where it ends
   */
  public record Entry(Instant taken, long runLsn, long earliestLsn, long endLsn) {}

  /** Reads every point of a folder, and checks that no file is missing. */
  public Catalog(BackupFolder folder) throws IOException {
    this.folder = folder;
    this.manifest = folder.manifest();
    folder.checkComplete(manifest);
    for (int i = 0; i < manifest.points().size(); i++) {
      BackupPoint point = folder.readPoint(manifest, i);
      Instant taken = Instant.ofEpochMilli(point.takenMillis());
      long firstLsn = point.firstLsn();
      long earliestLsn =
          firstLsn == Superblock.FIRST_LSN ? firstLsn : point.block().checkpoint().lsn();
      entries.add(new Entry(taken, firstLsn, earliestLsn, point.endLsn()));
    }
    for (int end = entries.size(); end > 0; ) {
      end = joinRun(end);
    }
  }

  /**
   * Makes one run of the backups that meet, from the one before an index backwards, and returns the
   * index of its oldest. A later backup can reach further back than an earlier one.
   */
  private int joinRun(int end) {
    int oldest = end - 1;
    long runLsn = entries.get(oldest).runLsn();
    long earliestLsn = entries.get(oldest).earliestLsn();
    while (oldest > 0 && entries.get(oldest - 1).endLsn() >= runLsn) {
      oldest--;
      runLsn = Math.min(runLsn, entries.get(oldest).runLsn());
      earliestLsn = Math.min(earliestLsn, entries.get(oldest).earliestLsn());
    }
    for (int i = oldest; i < end; i++) {
      Entry alone = entries.get(i);
      entries.set(i, new Entry(alone.taken(), runLsn, earliestLsn, alone.endLsn()));
    }
    return oldest;
  }

  /** Returns the folder. */
  public BackupFolder folder() {
    return folder;
  }

  /** Returns the list of its files. */
  public BackupManifest manifest() {
    return manifest;
  }

  /** Returns the backups, oldest first. There is at least one. */
  public List<Entry> entries() {
    return entries;
  }

  /** Returns the newest backup of each run. */
  public List<Entry> runs() {
    List<Entry> runs = new ArrayList<>();
    for (Entry entry : entries) {
      if (!runs.isEmpty() && runs.getLast().runLsn() == entry.runLsn()) {
        runs.removeLast();
      }
      runs.add(entry);
    }
    return runs;
  }

  BackupPoint point(int index) throws IOException {
    return folder.readPoint(manifest, index);
  }

  /** Returns the error for a target that cannot be reached, with some that can. */
  UnreachableTargetException unreachable(String target, String why) {
    List<Entry> runs = runs();
    String ranges =
        runs.reversed().stream()
            .limit(3)
            .map(
                run ->
                    "from %d to %d (backed up at %s)"
                        .formatted(run.earliestLsn() - 1, run.endLsn() - 1, run.taken()))
            .collect(Collectors.joining(", or ", "", runs.size() > 3 ? ", or an older one" : ""));
    return new UnreachableTargetException(
        "%s cannot be restored to %s: %s. It can be restored to an LSN %s"
            .formatted(folder.path(), target, why, ranges));
  }

  /** The backup is sound, and does not reach the LSN or the time that was asked for. */
  public static final class UnreachableTargetException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    UnreachableTargetException(String message) {
      super(message);
    }
  }
}
