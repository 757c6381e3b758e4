package io.nvlog.cli;

import io.nvlog.cli.inspect.Flaw;
import io.nvlog.cli.inspect.Meter;
import io.nvlog.cli.inspect.Subject;
import io.nvlog.cli.inspect.Walk;
import io.nvlog.cli.output.FrameLines;
import io.nvlog.cli.output.Terminal;
import io.nvlog.internal.format.BatchLayout;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.recovery.Fate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints frames. */
@Command(
    name = "dump",
    header = "Prints a log's frames, and goes on past damage.",
    description =
        "Frames come in LSN order, committed or not, and a batch has a line for each record. A"
            + " record counts if it is a 'single' or in a 'batch', or if its transaction has a"
            + " 'commit' and did not roll it back.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar dump orders.nvlog --from 4096 --to 0x2000",
      "  java -jar nvlog-cli.jar dump orders.nvlog --tx 4160 --max-bytes 4096",
      "  java -jar nvlog-cli.jar dump orders-archive --json | jq -r '.text // empty'"
    })
final class DumpCommand extends LogCommand {

  @Option(
      names = "--from",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "Starts with the frame or record that holds this LSN.")
  long fromLsn;

  @Option(
      names = "--to",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "Ends with the frame or record that holds this LSN.")
  long toLsn = Long.MAX_VALUE;

  @Option(
      names = "--tx",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "Prints only the transaction that began at this LSN.")
  @Nullable Long transaction;

  @Mixin PayloadOption payload = new PayloadOption();

  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    require(fromLsn <= toLsn, "--from " + fromLsn + " is after --to " + toLsn);
    int shownBytes = payload.shownBytes(this);
    // Frames on a screen or in a pager are progress enough.
    boolean unseen = transaction != null || Files.isRegularFile(Path.of("/dev/stdout"));
    Meter meter = unseen ? meter(terminal) : Meter.SILENT;

    Subject subject = Subject.of(disk, file, archive);
    Findings findings = new Findings(terminal, json);
    findings.problemsOf(subject);
    long firstLsn = Math.max(fromLsn, transaction == null ? 0 : transaction);
    Printer printer = new Printer(terminal, findings, firstLsn, shownBytes);
    try (Walk walk = new Walk(subject, meter)) {
      walk.run("reading", walk.startFor(firstLsn, subject.startLsn()), printer);
    }
    if (!printer.found) {
      terminal.tell(
          "%s: no frame%s; the log runs from LSN %d to %d"
              .formatted(file, wanted(), subject.startLsn(), subject.endLsn()));
    }
    return findings.exitCode();
  }

  private String wanted() {
    return (transaction == null ? "" : " of transaction " + transaction)
        + (fromLsn == 0 && toLsn == Long.MAX_VALUE ? "" : " in that range");
  }

  private final class Printer implements Walk.Listener {
    private final Terminal terminal;
    private final Findings findings;
    private final long firstLsn;
    private final int shownBytes;
    private boolean found;
    private boolean ended;

    Printer(Terminal terminal, Findings findings, long firstLsn, int shownBytes) {
      this.terminal = terminal;
      this.findings = findings;
      this.firstLsn = firstLsn;
      this.shownBytes = shownBytes;
    }

    @Override
    public void frame(FrameCursor frame, boolean dropped) throws IOException {
      boolean chosen =
          transaction == null
              || (frame.type() != FrameType.GAP && frame.transactionId() == transaction);
      for (boolean more = chosen; more && frame.recordLsn() <= toLsn; more = frame.nextRecord()) {
        if (endOfRecord(frame) > firstLsn) {
          found = true;
          terminal.print(
              json
                  ? FrameLines.json(frame, dropped, shownBytes)
                  : FrameLines.text(frame, dropped, shownBytes));
        }
      }
    }

    /** A record of a batch holds the LSNs up to the next one's. */
    private static long endOfRecord(FrameCursor frame) {
      return frame.recordLsn() == frame.lastRecordLsn()
          ? frame.endLsn()
          : frame.recordLsn() + BatchLayout.PREFIX_LENGTH + frame.payloadLength();
    }

    @Override
    public void flaw(Flaw flaw) throws IOException {
      if (flaw.toLsn() > firstLsn) {
        findings.flaw(flaw);
      }
    }

    @Override
    public void transaction(Fate fate) {
      ended |= transaction != null && fate.id() == transaction;
    }

    @Override
    public boolean wants(long lsn) {
      return lsn <= toLsn && !ended;
    }
  }
}
