package io.nvlog.derby.internal.drain;

import static org.apache.derby.impl.store.raw.log.LogToFile.LOG_RECORD_OVERHEAD;

import io.nvlog.NvLog;
import io.nvlog.derby.internal.record.RecordCodec;
import io.nvlog.derby.internal.workarounds.FinishedPurge;
import io.nvlog.derby.internal.workarounds.HalfAllocations;
import io.nvlog.engine.RawLog;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.shared.common.error.StandardException;

/**
 * Copies the ring to the log files, in the order that makes a crash harmless: the files, then the
 * mark, then the ring's space.
 *
 * <p>One thread may copy while another syncs what was {@linkplain #copied copied} before. Apart
 * from that, only the getters are thread-safe; {@link Drainer} holds the locks.
 */
public final class RingCopier implements Closeable {
  private static final int TRIES_BEFORE_PARKING = 16;
  private static final long PARK_NANOS = 50_000;

  private final NvLog ring;
  private final RawLog records;
  private final LogFileWriter files;
  private final MarkFile markFile;
  private final RecordCodec codec;
  private final OpenTransactions transactions;
  private final HalfAllocations halves = new HalfAllocations(Map.of());
  private final RawLog.Visitor copyRecord = this::copyRecord;
  private final byte[] head = new byte[RecordCodec.HEAD_LENGTH];

  private volatile Mark mark;
  private volatile Epoch epoch;
  private volatile long syncedDerbyBytes;
  private long derbyBytes;
  private long copiedLsn;
  private long stopLsn = Long.MAX_VALUE;
  private long ringReachesLsn;

  /** The points that a checkpoint record gives recovery, as instants. */
  public record LowWaterMarks(long redo, long undo) {}

  /** How far the files had been written at one moment. */
  record Copied(long lsn, long endInstant, Map<Long, Long> halves, long derbyBytes) {}

  private RingCopier(
      NvLog ring,
      LogFileWriter files,
      MarkFile markFile,
      Mark mark,
      RecordCodec codec,
      OpenTransactions transactions) {
    this.ring = ring;
    this.files = files;
    this.markFile = markFile;
    this.mark = mark;
    this.codec = codec;
    this.transactions = transactions;
    records = RawLog.of(ring);
    epoch = new Epoch(mark.map());
    copiedLsn = mark.lsn();
    ringReachesLsn = mark.lsn();
  }

  /** Starts to copy at a mark that has not been written yet. */
  public static RingCopier open(
      NvLog ring, LogFolder folder, Mark mark, RecordCodec codec, OpenTransactions transactions)
      throws IOException, StandardException {
    LogFileWriter files = LogFileWriter.cutBackTo(mark.endInstant(), folder, codec.filler());
    try {
      return new RingCopier(ring, files, MarkFile.open(folder), mark, codec, transactions);
    } catch (IOException e) {
      files.close();
      throw e;
    }
  }

  /** Makes the files durable as they were found, unless an earlier mark vouches for that. */
  public void syncFiles() throws IOException {
    files.sync();
  }

  /** Gives the folder a closed mark, durably, unless it has a mark. */
  public void makeMarkIfMissing() throws IOException {
    if (markFile.isBlank()) {
      setOpen(false);
      files.syncFolder();
    }
  }

  /** Returns the mark that is on stable storage. */
  public Mark mark() {
    return mark;
  }

  public Epoch epoch() {
    return epoch;
  }

  /** Returns how much log the stock log would have written for what is synced. */
  public long syncedDerbyBytes() {
    return syncedDerbyBytes;
  }

  public void setFollower(LogFileWriter.Follower follower) {
    files.setFollower(follower);
  }

  /** Makes the records below {@code lsn} readable in the files; returns the last one's instant. */
  public long copy(long lsn) throws IOException {
    for (int attempt = 0; copiedLsn < lsn; attempt++) {
      if (attempt > TRIES_BEFORE_PARKING) {
        LockSupport.parkNanos(PARK_NANOS); // a writer lost its core in mid-insert
      }
      records.scanWritten(copiedLsn, copyRecord);
    }
    files.flush();
    return files.lastInstant();
  }

  /** Makes the mark cover the records below {@code lsn}. */
  public void sync(long lsn) throws IOException {
    sync(copied(lsn));
  }

  /** Copies as {@link #copy} does, and returns what there is to sync. */
  Copied copied(long lsn) throws IOException {
    copy(lsn);
    return new Copied(copiedLsn, files.endInstant(), halves.instants(), derbyBytes);
  }

  /** Makes the mark cover what was copied. */
  void sync(Copied copied) throws IOException {
    if (mark.lsn() < copied.lsn()) {
      files.syncFlushed();
      Mark next =
          mark.advancedTo(copied.lsn(), copied.endInstant(), ringReachesLsn, copied.halves());
      markFile.write(next);
      mark = next;
      syncedDerbyBytes = copied.derbyBytes();
    }
  }

  /** Notes for the next mark that the ring durably holds the record at {@code lsn}. */
  void witnessRing(long lsn) {
    ringReachesLsn = Math.max(ringReachesLsn, lsn + 1);
  }

  /** Frees the part of the ring that the mark covers. */
  void freeRing() throws IOException {
    ring.checkpoint(mark.lsn(), ring.checkpointState());
  }

  /** Copies up to {@code lsn}, which must be above the start of the checkpoint's transaction. */
  LowWaterMarks lowWaterMarks(long lsn) throws IOException {
    copy(lsn);
    return new LowWaterMarks(files.endInstant(), transactions.oldestBegin());
  }

  /**
   * Syncs as {@link #sync} does, if the files would then end <em>at rest</em>: where stock Derby,
   * which has neither {@link FinishedPurge} nor {@link HalfAllocations}, can recover from them.
   *
   * @param insist whether to sync wherever they end
   * @return whether it synced
   */
  boolean syncAtRest(long lsn, boolean insist) throws IOException {
    copy(lsn);
    if (transactions.anyPurging() || !halves.isEmpty()) {
      if (!insist) {
        return false;
      }
      Monitor.logMessage(
          "nvlog: a transaction is stuck in a purge or a page allocation, and the log ends there;"
              + " if this is a backup, check that it restores");
    }
    sync(lsn);
    return true;
  }

  /**
   * As {@link #syncAtRest} for every record so far, and then sends the next to a new file. Writers
   * pause meanwhile.
   */
  public boolean endFile(int logSwitchInterval, boolean insist) throws IOException {
    epoch.beginEnding();
    stopLsn = ring.endLsn();
    boolean synced = syncAtRest(stopLsn, insist);
    if (synced) {
      Mark next = mark.withMap(FileMap.after(files.endInstant(), stopLsn, logSwitchInterval));
      markFile.writeBoth(next);
      mark = next;
      epoch = epoch.end(next.map());
    } else {
      epoch.cancelEnding();
    }
    stopLsn = Long.MAX_VALUE;
    return synced;
  }

  public void setOpen(boolean open) throws IOException {
    Mark next = mark.withOpen(open);
    markFile.writeBoth(next);
    mark = next;
  }

  /** Notes in the mark that no acknowledged commit is, or will be, only in the ring. */
  void markKeptUp() throws IOException {
    Mark next = mark.keepingUp();
    markFile.writeBoth(next);
    mark = next;
  }

  @Override
  public void close() throws IOException {
    try (markFile) {
      files.close();
    }
  }

  private void copyRecord(long lsn, byte[] bytes, int offset, int length) throws IOException {
    if (lsn >= stopLsn) {
      return;
    }
    long instant = epoch.map.instantOf(lsn);
    files.append(instant, bytes, offset, length);
    codec.decodeHead(bytes, offset, length, head);
    transactions.observe(instant, head);
    halves.observe(instant, head);
    derbyBytes += length + LOG_RECORD_OVERHEAD;
    copiedLsn = lsn + RawLog.footprint(length);
  }
}
