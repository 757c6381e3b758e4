package io.nvlog.cli;

import io.nvlog.LogRecord;
import io.nvlog.LogTail;
import io.nvlog.NvLog;
import io.nvlog.RecordHandler;
import io.nvlog.cli.output.RecordLines;
import io.nvlog.cli.output.Terminal;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.follow.LiveLog;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.TimeMarks;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints committed records, and may wait for more. */
@Command(
    name = "tail",
    header = "Prints a log's newest commits, and can follow it.",
    description =
        "Prints the records of committed transactions, in commit order, once they are durable. It"
            + " needs only read permission, and another process may have the log open. To go on"
            + " after a line, give --from its commit LSN plus 1.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar nvlog-cli.jar tail orders.nvlog --follow",
      "  java -jar nvlog-cli.jar tail orders.nvlog --since 2026-03-01T14:30:00Z",
      "  java -jar nvlog-cli.jar tail orders.nvlog --from 0 --json | jq -r .text"
    })
final class TailCommand extends ToolCommand {
  private static final int DEFAULT_TRANSACTIONS = 10;
  private static final long FIRST_LOOK_BACK = 16 << 10;

  @Parameters(index = "0", paramLabel = "FILE", description = "A ring file or DAX device.")
  Path file;

  @Option(
      names = {"-f", "--follow"},
      description = "Waits for more until Ctrl-C, also while the log has no writer.")
  boolean follow;

  @Option(
      names = {"-n", "--last"},
      paramLabel = "N",
      description = "Starts with the last N transactions. The default is 10.")
  @Nullable Integer last;

  @Option(
      names = "--from",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "Starts at this position. 0 is the oldest that is there.")
  @Nullable Long fromLsn;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description = "Starts with the commits from about this time on.")
  @Nullable Instant since;

  @Mixin PayloadOption payload = new PayloadOption();

  private TimeMarks marks = TimeMarks.NONE;
  private long markedAtLsn;

  @Override
  int run(Terminal terminal, Disk disk) throws IOException {
    int starts = (last == null ? 0 : 1) + (fromLsn == null ? 0 : 1) + (since == null ? 0 : 1);
    require(starts <= 1, "give only one of --last, --from and --since");
    require(last == null || last >= 0, "--last must not be negative, and is " + last);
    int shownBytes = payload.shownBytes(this);
    try (LiveLog log = LiveLog.open(Host.system(), file)) {
      RecordHandler printer =
          record ->
              terminal.print(
                  json
                      ? RecordLines.json(record, timeOf(log, record), shownBytes)
                      : RecordLines.text(record, timeOf(log, record), shownBytes));
      long endLsn = log.advanceDurable();
      try (LogTail tail = NvLog.follow(file, startOf(log, endLsn))) {
        while (follow || tail.position() < endLsn) {
          if (!tail.poll(Duration.ZERO, printer) && (follow || tail.position() < endLsn)) {
            terminal.flush();
            tail.poll(Duration.ofMillis(follow ? Long.MAX_VALUE : 10), printer);
          }
        }
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException("interrupted");
    }
    return Exit.OK;
  }

  private long startOf(LiveLog log, long endLsn) throws IOException, InterruptedException {
    if (fromLsn != null) {
      require(
          fromLsn <= log.limit(),
          "--from " + fromLsn + " is beyond the log, which ends at " + endLsn);
      return fromLsn;
    }
    if (since != null) {
      return Math.max(log.header().marks().positionAt(since), log.firstLsn());
    }
    int count = last == null ? DEFAULT_TRANSACTIONS : last;
    for (long firstLsn = log.firstLsn(); count > 0 && firstLsn < endLsn; ) {
      try {
        return startOfLast(count, log, firstLsn, endLsn);
      } catch (LogTruncatedException e) {
        if (e.firstLsn() <= firstLsn) {
          throw e;
        }
        firstLsn = e.firstLsn(); // the writer has freed more meanwhile
      }
    }
    return Math.max(endLsn, log.firstLsn());
  }

  /** Commits can only be read forwards, so this looks ever further back. */
  private long startOfLast(int count, LiveLog log, long firstLsn, long endLsn)
      throws IOException, InterruptedException {
    Jumps jumps = log.header().jumps();
    for (long back = FIRST_LOOK_BACK; ; back *= 8) {
      boolean all = back >= jumps.distance(firstLsn, endLsn);
      Deque<Long> positions = new ArrayDeque<>();
      try (LogTail tail = NvLog.follow(file, all ? firstLsn : jumps.lsnAt(endLsn - back))) {
        positions.add(tail.position());
        while (tail.position() < endLsn && tail.poll(Duration.ZERO, _ -> {})) {
          positions.add(tail.position());
          if (positions.size() - 1 > count) {
            positions.remove();
          }
        }
      }
      if (all || positions.size() > count) {
        return positions.element();
      }
    }
  }

  /** Reading the marks takes long beside printing a line, so they are kept while they last. */
  private Instant timeOf(LiveLog log, LogRecord record) throws IOException {
    if (record.commitLsn() >= marks.endLsn() && log.header().stableLsn() > markedAtLsn) {
      Superblock block = log.header();
      marks = block.marks();
      markedAtLsn = block.stableLsn();
    }
    return marks.timeOf(record.commitLsn(), System.currentTimeMillis());
  }
}
