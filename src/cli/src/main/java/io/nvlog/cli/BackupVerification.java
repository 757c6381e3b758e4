package io.nvlog.cli;

import io.nvlog.cli.inspect.Meter;
import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Json;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.backup.BackupCheck;
import io.nvlog.internal.backup.BackupFolder;
import io.nvlog.internal.backup.Catalog;
import io.nvlog.internal.format.BackupManifest;
import java.io.IOException;
import java.util.List;

/** What {@code verify} does with a backup's folder. */
final class BackupVerification {
  private BackupVerification() {}

  /** Checks every file, says what can be restored, and returns the exit code. */
  static int run(BackupFolder folder, Meter meter, Findings findings) throws IOException {
    BackupManifest manifest = folder.manifest();
    List<LogDamagedException> damage =
        BackupCheck.run(folder, manifest, (done, total) -> meter.advance("checking", done, total));
    for (LogDamagedException e : damage) {
      String reason = String.valueOf(e.getMessage());
      findings.print(new Json("problem").with("reason", reason), reason);
    }
    if (damage.isEmpty()) {
      list(new Catalog(folder), findings);
    }
    findings.print(
        new Json("summary")
            .with("path", folder.path())
            .with("sound", damage.isEmpty())
            .with("id", manifest.identity().id())
            .with("backups", manifest.points().size())
            .with("bytes", manifest.frameBytes())
            .with("problems", damage.size()),
        "%s: %s. It has %s of log %s, with %s"
            .formatted(
                folder.path(),
                damage.isEmpty() ? "no damage" : "DAMAGED: " + Amounts.count(damage.size(), "file"),
                Amounts.count(manifest.points().size(), "backup"),
                manifest.identity().id(),
                Amounts.bytes(manifest.frameBytes())));
    return damage.isEmpty() ? Exit.OK : Exit.DAMAGED;
  }

  private static void list(Catalog catalog, Findings findings) throws IOException {
    for (Catalog.Entry backup : catalog.entries()) {
      findings.print(
          new Json("backup")
              .with("taken", backup.taken())
              .with("earliestLsn", backup.earliestLsn() - 1)
              .with("lastLsn", backup.endLsn() - 1),
          "backup of %s: restores to an LSN from %d to %d"
              .formatted(backup.taken(), backup.earliestLsn() - 1, backup.endLsn() - 1));
    }
  }
}
