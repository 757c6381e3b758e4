package io.nvlog.internal.backup;

import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.BackupManifest;
import io.nvlog.internal.format.BackupManifest.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads every byte of a backup. Its frames were checked as they were copied. */
public final class BackupCheck {
  private BackupCheck() {}

  /**
   * Returns what is wrong with each file that the manifest lists, which is nothing if all is well.
   */
  public static List<LogDamagedException> run(
      BackupFolder folder, BackupManifest manifest, BackupProgress progress) throws IOException {
    List<LogDamagedException> damage = new ArrayList<>();
    for (int i = 0; i < manifest.points().size(); i++) {
      try {
        folder.readPoint(manifest, i);
      } catch (LogDamagedException e) {
        damage.add(e);
      }
    }
    byte[] bytes = new byte[BackupFolder.MAX_PART_LENGTH];
    long totalBytes = manifest.frameBytes();
    long doneBytes = 0;
    for (Part part : manifest.parts()) {
      try {
        folder.readPart(part, bytes);
      } catch (LogDamagedException e) {
        damage.add(e);
      }
      doneBytes += part.length();
      progress.at(doneBytes, totalBytes);
    }
    return damage;
  }
}
