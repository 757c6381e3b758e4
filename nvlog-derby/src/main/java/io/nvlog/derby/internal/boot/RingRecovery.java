package io.nvlog.derby.internal.boot;

import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.derby.internal.boot.RingCustody.Finding;
import io.nvlog.derby.internal.boot.RingCustody.Standing;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.Warnings;
import io.nvlog.derby.internal.drain.LogFileWriter;
import io.nvlog.derby.internal.drain.LogFolder;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.internal.record.RecordCodec;
import io.nvlog.derby.internal.workarounds.HalfAllocations;
import io.nvlog.error.LogDamagedException;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Makes the log files complete, so that the stock log can recover the database. It only reads the
 * ring, writes nothing until it is sure, and closes the mark last: a crash in it changes nothing
 * for the next try, except that a loss which was accepted may be final.
 *
 * <pre>
 * mark        guard  meaning                                     action
 * closed      any    shut down or frozen                         none
 * kept up     set    the JVM exited                              cut back; the ring is not needed
 * open        set    crashed                                     cut back, append the ring's tail
 * open        clear  a backup is being rolled forward            the same
 *                    or else: stock Derby has run since          lost; leave the files alone
 * none        any    new, adopted, or restored from a backup     none
 *                    unless guarded and the ring is in use       lost; leave the files alone
 * unreadable  set    damage                                      lost; leave the files alone
 * </pre>
 */
final class RingRecovery {
  private final BootRequest request;
  private final History history;
  private final LogFolder folder;
  private final @Nullable Mark found;
  private final RingCustody custody;
  private final RecordCodec codec;
  private final Warnings warnings;

  private long tailRecords;
  private long ringEndLsn;

  RingRecovery(
      BootRequest request, History history, LogFolder folder, RecordCodec codec, Warnings warnings)
      throws IOException, StandardException {
    this.request = request;
    this.history = history;
    this.folder = folder;
    this.codec = codec;
    this.warnings = warnings;
    found = MarkFile.read(folder);
    custody = new RingCustody(request, history, folder.storage(), found);
  }

  /** Returns the mark as it is afterwards, which is closed, or null if there is none. */
  @Nullable Mark run() throws IOException, StandardException {
    Mark mark = found;
    if (mark == null) {
      if (history.guarded() && !history.restoring() && shouldHaveMark()) {
        lose(folder.path().resolve(MarkFile.NAME) + " is missing or damaged");
      }
    } else if (mark.open()) {
      long endLsn = mark.lsn();
      if (!history.guarded() && !history.restoring()) {
        lose("a Derby without nvlog may have changed the log since");
      } else if (!LogFileWriter.reaches(mark.endInstant(), folder)) {
        long number = LogCounter.getLogFileNumber(mark.endInstant());
        lose(folder.logFile(number) + " is missing or shorter than it was");
      } else {
        endLsn = completeFiles(mark);
      }
      mark = mark.recoveredTo(endLsn);
      store(mark);
    }
    requireTargetUsable();
    return mark;
  }

  private void store(Mark mark) throws IOException {
    try (MarkFile markFile = MarkFile.open(folder)) {
      markFile.writeBoth(mark);
    }
  }

  private boolean shouldHaveMark() throws IOException {
    Path ring = request.storedRing();
    return MarkFile.exists(folder)
        || (ring != null && custody.inspect(ring).standing() == Standing.STALE);
  }

  /** Returns the LSN of the first record that the files still lack. */
  private long completeFiles(Mark mark) throws IOException, StandardException {
    try (NvLog ring = mark.keptUp() ? null : openRing(mark)) {
      requireTargetUsable();
      byte[] filler = codec.filler();
      var halves = new HalfAllocations(mark.halfAllocations());
      try (LogFileWriter files = LogFileWriter.cutBackTo(mark.endInstant(), folder, filler)) {
        if (ring != null && mark.lsn() < ringEndLsn) {
          appendTail(ring, mark, files, halves);
        }
        files.sync();
      }
      if (ring == null && !halves.isEmpty()) {
        store(mark.disowningRing()); // were it to turn up, its tail would build on what is blanked
      }
      for (long instant : halves.instants().values()) {
        LogFileWriter.blank(instant, folder, filler);
      }
      if (ring != null) {
        Monitor.logMessage(
            "nvlog: took %d records from the ring; %s"
                .formatted(tailRecords, ring.recoveryReport()));
      }
      return ring == null ? mark.lsn() : Math.max(mark.lsn(), ringEndLsn);
    }
  }

  /** Returns the ring of the boot that crashed, or null if the user accepts its loss. */
  private @Nullable NvLog openRing(Mark mark) throws IOException, StandardException {
    Path path = custody.findRing(mark);
    Finding finding = custody.inspect(path);
    if (finding.standing() != Standing.CURRENT) {
      lose(finding.description());
      return null;
    }
    NvLog ring;
    try {
      ring = folder.storage().ring(path).openMode(OpenMode.READ_ONLY).open();
    } catch (LogDamagedException e) {
      lose(String.valueOf(e.getMessage()));
      return null;
    }
    boolean usable = false;
    try {
      String problem = mismatch(ring, mark);
      usable = problem == null;
      if (problem != null) {
        lose(path + problem);
      }
    } finally {
      if (!usable) {
        ring.close();
      }
    }
    return usable ? ring : null;
  }

  /** The right boot's ring can still be the wrong one, if it or the folder is an older copy. */
  private @Nullable String mismatch(NvLog ring, Mark mark) throws IOException {
    if (ring.checkpointLsn() > mark.lsn()) {
      return " has moved on since this folder was as it is now";
    }
    ringEndLsn = RingCustody.endOfRecords(ring);
    // A medium that promises nothing about a power loss may come back short from one.
    boolean mayBeShort = ring.recoveryReport().machineCrashAssumed();
    return ringEndLsn < mark.ringReachesLsn() && !mayBeShort ? " is an older copy" : null;
  }

  private void appendTail(NvLog ring, Mark mark, LogFileWriter files, HalfAllocations halves)
      throws IOException {
    byte[] head = new byte[RecordCodec.HEAD_LENGTH];
    ring.scan(
        mark.lsn(),
        record -> {
          long instant = mark.map().instantOf(record.lsn());
          byte[] bytes = record.toByteArray();
          files.append(instant, bytes, 0, bytes.length);
          codec.decodeHead(bytes, 0, bytes.length, head);
          halves.observe(instant, head);
          tailRecords++;
        });
  }

  /** A boot that fails deletes what it has restored, so a restore is refused only afterwards. */
  private void requireTargetUsable() throws IOException, StandardException {
    RingSettings settings = request.settings();
    if (settings != null && !history.replacing()) {
      custody.requireUsable(settings.ring());
    }
  }

  private void lose(String problem) throws IOException, StandardException {
    if (!request.acceptLoss()) {
      throw Refusals.commitsMayBeLost(problem);
    }
    requireTargetUsable();
    warnings.add(
        Warnings.LOSS_ACCEPTED,
        "The database goes on without its last commits, as asked: %s.".formatted(problem));
  }
}
