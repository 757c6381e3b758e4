package io.nvlog.internal.backup;

/** Hears how far a backup, a restore or a check of a backup has come. */
@FunctionalInterface
public interface BackupProgress {
  /** Listens to nothing. */
  BackupProgress NONE = (_, _) -> {};

  /** Takes the bytes that are done, and how many there are in all. */
  void at(long doneBytes, long totalBytes);
}
