package io.nvlog.cli;

import io.nvlog.cli.inspect.Flaw;
import io.nvlog.cli.inspect.Meter;
import io.nvlog.cli.inspect.Subject;
import io.nvlog.cli.inspect.Walk;
import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Json;
import io.nvlog.cli.output.Terminal;
import io.nvlog.internal.backup.BackupFolder;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.recovery.Fate;
import io.nvlog.internal.recovery.Fate.Ending;
import io.nvlog.internal.recovery.Fate.Integrity;
import java.io.IOException;
import java.nio.file.Files;
import picocli.CommandLine.Command;

/** Checks every frame. */
@Command(
    name = "verify",
    header = "Checks every frame, and names every damaged range.",
    description =
        "A ring is checked with its archive. One that is in use is checked as far as it is known"
            + " to be durable. FILE may also be the folder of a backup.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar verify orders.nvlog",
      "  java -jar nvlog-cli.jar verify --quiet --json /backup/orders"
    })
final class VerifyCommand extends LogCommand {
  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    Meter meter = meter(terminal);
    Findings findings = new Findings(terminal, json);
    if (Files.isDirectory(file) && new BackupFolder(disk, file).hasFiles()) {
      return BackupVerification.run(new BackupFolder(disk, file), meter, findings);
    }
    Subject subject = Subject.of(disk, file, archive);
    findings.problemsOf(subject);
    Tally tally = new Tally(findings, subject);
    try (Walk walk = new Walk(subject, meter)) {
      findings.cacheLoss(subject, walk.run("checking", subject.startLsn(), tally));
    }
    explain(subject, tally, findings);

    boolean sound = findings.exitCode() == Exit.OK;
    Json summary =
        new Json("summary")
            .with("path", file)
            .with("sound", sound)
            .with("state", subject.state())
            .with("startLsn", subject.startLsn())
            .with("endLsn", subject.endLsn())
            .with("frames", tally.frames)
            .with("records", tally.records)
            .with("committed", tally.committed)
            .with("committedSinceCheckpoint", tally.committedSinceCheckpoint)
            .with("unfinished", tally.unfinished)
            .with("droppedFrames", tally.dropped)
            .with("uncheckedBytes", tally.overtakenBytes);
    findings.print(
        findings.counts(summary),
        "%s: %s. LSN %d to %d has %s, %s, %s and %d unfinished"
            .formatted(
                file,
                sound
                    ? "no damage" + (tally.overtakenBytes > 0 ? " in what was read" : "")
                    : "DAMAGED: " + findings.counts(),
                subject.startLsn(),
                subject.endLsn(),
                Amounts.count(tally.frames, "frame"),
                Amounts.count(tally.records, "record"),
                Amounts.count(tally.committed, "whole committed transaction"),
                tally.unfinished));
    return findings.exitCode();
  }

  private static void explain(Subject subject, Tally tally, Findings findings) throws IOException {
    if (subject.state() == Subject.State.IN_USE) {
      findings.note(
          "the log is in use, so what is newer than LSN " + subject.endLsn() + " was not checked");
    }
    if (subject.state() == Subject.State.CRASHED) {
      findings.note("the log was not closed; the next open recovers it");
    }
    if (tally.dropped > 0) {
      findings.note(
          "recovery drops " + Amounts.count(tally.dropped, "whole frame") + " behind what is torn");
    }
    long damageEndLsn = findings.damageEndLsn();
    if (damageEndLsn > 0 && damageEndLsn <= subject.block().checkpoint().retainedLsn()) {
      findings.note("every damaged range is in older history, which recovery does not read");
    }
  }

  private static final class Tally implements Walk.Listener {
    private final Findings findings;
    private final Subject subject;
    long frames;
    long records;
    long dropped;
    long committed;
    long committedSinceCheckpoint;
    long unfinished;
    long overtakenBytes;

    Tally(Findings findings, Subject subject) {
      this.findings = findings;
      this.subject = subject;
    }

    @Override
    public void frame(FrameCursor frame, boolean isDropped) {
      frames += frame.type() == FrameType.GAP || isDropped ? 0 : 1;
      records += isDropped ? 0 : frame.recordCount();
      dropped += isDropped ? 1 : 0;
    }

    @Override
    public void flaw(Flaw flaw) throws IOException {
      overtakenBytes += flaw.kind() == Flaw.Kind.OVERTAKEN ? flaw.toLsn() - flaw.fromLsn() : 0;
      findings.flaw(flaw);
    }

    @Override
    public void transaction(Fate fate) throws IOException {
      boolean commits = fate.ending() == Ending.COMMITTED;
      if (subject.wasTrimmed(fate) && fate.hadEffect()) {
        findings.trimmed(fate);
      }
      if (fate.ending() == Ending.IN_DOUBT || (commits && fate.integrity() == Integrity.BROKEN)) {
        // With no damage, it only reaches into what a running writer has freed.
        if (findings.damageEndLsn() > 0) {
          findings.lost(fate);
        }
      } else if (commits && fate.integrity() == Integrity.WHOLE) {
        committed++;
        committedSinceCheckpoint += fate.lastLsn() >= subject.block().checkpoint().lsn() ? 1 : 0;
      } else if (fate.ending() == Ending.UNFINISHED) {
        unfinished++;
      }
    }
  }
}
