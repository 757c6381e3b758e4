package io.nvlog.cli;

import io.nvlog.LsnRange;
import io.nvlog.cli.inspect.Extent;
import io.nvlog.cli.inspect.Flaw;
import io.nvlog.cli.inspect.Subject;
import io.nvlog.cli.inspect.Subject.State;
import io.nvlog.cli.output.Amounts;
import io.nvlog.cli.output.Escapes;
import io.nvlog.cli.output.Json;
import io.nvlog.cli.output.Sheet;
import io.nvlog.cli.output.Terminal;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Disk;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;
import picocli.CommandLine.Command;

/** Shows what the headers say. */
@Command(
    name = "info",
    header = "Shows a log's headers, also while it is in use.",
    description = "It reads no record, so it is quick; verify finds damage to those.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar info orders.nvlog",
      "  java -jar nvlog-cli.jar info --json orders-archive | jq .stableLsn"
    })
final class InfoCommand extends LogCommand {
  private static final int SHOWN_STATE_BYTES = 64;

  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    Subject subject = Subject.of(disk, file, archive);
    Sheet sheet =
        new Sheet("info")
            .add("path", "path", subject.path())
            .add("state", subject.state())
            .line("state", describe(subject.state()))
            .add("id", "id", subject.block().identity().id())
            .add("formatVersion", "format version", subject.formatVersion())
            .add("startLsn", "starts at LSN", subject.startLsn())
            .add("stableLsn", "stable up to LSN", subject.block().stableLsn());
    if (subject.state() == State.ARCHIVE) {
      sheet.add("segments", "segments", subject.segments());
    } else {
      addRing(sheet, subject);
      addCheckpoint(sheet, subject);
    }
    sheet.print(terminal, json);

    Findings findings = new Findings(terminal, json);
    printSubscriptions(subject.block(), findings);
    for (LsnRange jump : subject.block().jumps().ranges()) {
      findings.print(
          new Json("jump").with("fromLsn", jump.fromLsn()).with("toLsn", jump.toLsn()),
          "jump: a restore skipped from LSN %d to %d".formatted(jump.fromLsn(), jump.toLsn()));
    }
    findings.problemsOf(subject);
    // A running writer may have deleted segments since the header was read.
    for (Extent extent : subject.extents()) {
      if (extent.absence() != null && !extent.isSkipped() && subject.state() != State.IN_USE) {
        findings.flaw(Flaw.missing(extent, extent.absence()));
      }
    }
    return findings.exitCode();
  }

  private static void printSubscriptions(Superblock block, Findings findings) throws IOException {
    for (var subscription : block.subscriptions().entrySet()) {
      long position = subscription.getValue();
      boolean invalidated = position < block.start().position();
      long lag = Math.max(0, block.jumps().distance(position, block.stableLsn()));
      findings.print(
          new Json("subscription")
              .with("name", subscription.getKey())
              .with("position", position)
              .with("lagBytes", lag)
              .with("invalidated", invalidated),
          "subscription: \"%s\" is at LSN %d, %s"
              .formatted(
                  subscription.getKey(),
                  position,
                  invalidated ? "and was invalidated" : Amounts.bytes(lag) + " behind"));
    }
  }

  private static String describe(State state) {
    return switch (state) {
      case CLOSED -> "a ring that was closed cleanly";
      case CRASHED -> "a ring that was not closed; the next open recovers it";
      case IN_USE -> "a ring that is in use by a writer";
      case ARCHIVE -> "archived log, without its ring";
    };
  }

  private static void addRing(Sheet sheet, Subject subject) {
    Superblock block = subject.block();
    long used = block.stableLsn() - block.ringStart();
    sheet
        .add("ringStartLsn", "ring from LSN", block.headLsn())
        .add("capacity", block.capacity())
        .line("capacity", Amounts.bytes(block.capacity()))
        .add("usedBytes", used)
        .line(
            "used",
            "%s%s (%d%%)"
                .formatted(
                    block.closedCleanly() ? "" : "at least ",
                    Amounts.bytes(used),
                    100 * used / block.capacity()));
    if (subject.archive() == null) {
      sheet.line("archive", block.archive().exists() ? "not found" : "none");
    } else {
      sheet
          .add("archive", "archive", subject.archive())
          .add("keepsArchive", block.archive().keep())
          .add("segments", subject.segments())
          .line(
              "segments",
              subject.segments()
                  + (block.archive().keep() ? ", kept" : ", deleted by checkpoints"));
    }
  }

  private static void addCheckpoint(Sheet sheet, Subject subject) {
    Superblock.Checkpoint checkpoint = subject.block().checkpoint();
    byte[] state = checkpoint.state();
    sheet
        .add("checkpointLsn", "checkpoint LSN", checkpoint.lsn())
        .add("oldestNeededLsn", "oldest needed LSN", checkpoint.retainedLsn())
        .add("checkpointState", Base64.getEncoder().encodeToString(state));
    Optional<RingLabel> derby = subject.derby();
    if (derby.isPresent()) {
      boolean needed = derby.get().inUse();
      sheet
          .add("derbyDatabase", "Derby database", derby.get().folder())
          .add("derbyNeedsRing", needed)
          .line(
              "Derby needs it", needed ? "yes: it may have commits that the log files lack" : "no");
    } else if (state.length > 0) {
      int shown = Math.min(state.length, SHOWN_STATE_BYTES);
      sheet.line(
          "checkpoint state",
          Amounts.bytes(state.length)
              + ": "
              + Escapes.bytes(state, 0, shown)
              + (shown < state.length ? "..." : ""));
    }
  }
}
