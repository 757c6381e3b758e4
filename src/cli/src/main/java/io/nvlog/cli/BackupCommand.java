package io.nvlog.cli;

import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Json;
import io.nvlog.cli.output.Terminal;
import io.nvlog.internal.backup.Backup;
import io.nvlog.internal.log.OutsideBackup;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Backs up a log that is closed, has crashed, or is open in another process. */
@Command(
    name = "backup",
    header = "Backs a log up to a folder, also while another process writes to it.",
    description =
        "The log is only read. Into a folder that has a backup of it, only what is new is copied.",
    footerHeading = "%nExamples:%n",
    footer = "  java -jar nvlog-cli.jar backup orders.nvlog /backup/orders")
final class BackupCommand extends ToolCommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "A ring file or DAX device.")
  Path file;

  @Parameters(index = "1", paramLabel = "DIR", description = "The backup's folder.")
  Path folder;

  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    Backup.Result result =
        StoppableProgress.run(
            meter(terminal),
            "backing up",
            progress -> new OutsideBackup(Host.system().with(disk), file, folder, progress).take());
    long lastLsn = result.point().endLsn() - 1;
    new Findings(terminal, json)
        .print(
            new Json("summary")
                .with("path", folder)
                .with("id", result.point().block().identity().id())
                .with("lastLsn", lastLsn)
                .with("copiedBytes", result.copiedBytes()),
            "%s: holds the log up to LSN %d; copied %s"
                .formatted(folder, lastLsn, Amounts.bytes(result.copiedBytes())));
    return Exit.OK;
  }
}
