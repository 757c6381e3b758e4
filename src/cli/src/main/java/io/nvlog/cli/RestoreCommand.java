package io.nvlog.cli;

import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Json;
import io.nvlog.cli.output.Terminal;
import io.nvlog.internal.backup.BackupFolder;
import io.nvlog.internal.backup.BackupProgress;
import io.nvlog.internal.backup.Catalog.UnreachableTargetException;
import io.nvlog.internal.backup.Restore;
import io.nvlog.internal.backup.RestoreTarget;
import io.nvlog.internal.format.BackupManifest;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.store.LogFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes a new log from a backup. */
@Command(
    name = "restore",
    header = "Makes a new log from a backup: to its end, to an LSN or to a time.",
    description = "The backup is only read, and no file is overwritten.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar restore /backup/orders orders.nvlog",
      "  java -jar nvlog-cli.jar restore --to-time '2027-03-01 14:05' /backup/orders orders.nvlog"
    })
final class RestoreCommand extends ToolCommand {
  @Parameters(index = "0", paramLabel = "DIR", description = "The backup's folder.")
  Path folder;

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "The new ring, which must not exist, or a blank DAX device.")
  Path file;

  @Option(
      names = "--to-lsn",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "Keeps the commits up to and including this LSN.")
  @Nullable Long lastLsn;

  @Option(
      names = "--to-time",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description = "Keeps the commits made by this time, which is local unless it has an offset.")
  @Nullable Instant time;

  @Option(
      names = "--archive",
      paramLabel = "DIR",
      description =
          "An empty folder for the new log's archive. If the original has an archive, the default"
              + " is NEW-archive.")
  @Nullable Path archive;

  @Option(
      names = "--capacity",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description = "The size of the new ring, such as 64M. The default is the original's.")
  @Nullable Long capacity;

  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    require(lastLsn == null || time == null, "give --to-lsn or --to-time, not both");
    require(
        capacity == null
            || (capacity >= Superblock.MIN_CAPACITY && capacity <= Superblock.MAX_CAPACITY),
        "--capacity must be from 1 MiB to 16 TiB");
    Superblock block =
        StoppableProgress.run(meter(terminal), "restoring", progress -> restore(disk, progress));
    long restoredToLsn = block.jumps().ranges().getLast().fromLsn();
    Findings findings = new Findings(terminal, json);
    Json summary =
        new Json("summary")
            .with("path", file)
            .with("id", block.identity().id())
            .with("capacity", block.capacity())
            .with("checkpointLsn", block.checkpoint().lsn())
            .with("lastLsn", restoredToLsn - 1)
            .with("endLsn", block.stableLsn());
    if (block.archive().exists()) {
      summary.with("archive", block.archive().folder());
      findings.note("the new log's archive is " + block.archive().folder());
    }
    findings.print(
        summary,
        "%s: restored up to LSN %d%s, in a ring of %s. New records start at LSN %d"
            .formatted(
                file,
                restoredToLsn - 1,
                time == null ? "" : " for " + time,
                Amounts.bytes(block.capacity()),
                block.stableLsn()));
    return Exit.OK;
  }

  private Superblock restore(Disk disk, BackupProgress progress) throws IOException {
    RestoreTarget target =
        lastLsn != null
            ? new RestoreTarget.Lsn(lastLsn)
            : time != null ? new RestoreTarget.Time(time) : new RestoreTarget.End();
    BuilderImpl builder = new BuilderImpl(file, Host.system().with(disk));
    if (capacity != null) {
      builder.capacity(capacity);
    }
    if (archive != null) {
      builder.archiveTo(archive);
    } else if (originalHasArchive(disk)) {
      require(!disk.isDevice(file), "the log has an archive; name its folder with --archive");
      builder.archiveTo(Path.of(file + "-archive"));
    }
    try {
      builder.restore(new Restore.Request(folder, target, progress)).open().close();
    } catch (UnreachableTargetException e) {
      throw new IOException(e.getMessage(), e);
    }
    return LogFiles.readSuperblock(disk, disk.resolve(file));
  }

  private boolean originalHasArchive(Disk disk) throws IOException {
    BackupFolder backup = new BackupFolder(disk, folder);
    BackupManifest manifest = backup.manifest();
    return backup.readPoint(manifest, manifest.points().size() - 1).block().archive().exists();
  }
}
