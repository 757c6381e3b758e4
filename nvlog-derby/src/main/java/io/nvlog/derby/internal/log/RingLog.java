package io.nvlog.derby.internal.log;

import io.nvlog.Durability;
import io.nvlog.NvLog;
import io.nvlog.derby.internal.drain.Drainer;
import io.nvlog.derby.internal.drain.Epoch;
import io.nvlog.derby.internal.drain.FileMap;
import io.nvlog.derby.internal.drain.LogFolder;
import io.nvlog.derby.internal.drain.RingCopier;
import io.nvlog.derby.internal.record.RecordBuffer;
import io.nvlog.derby.internal.record.RecordCodec;
import io.nvlog.engine.RawLog;
import io.nvlog.error.LogFullException;
import java.io.IOException;
import org.apache.derby.iapi.store.raw.Corruptable;
import org.apache.derby.iapi.util.ByteArray;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/**
 * Derby's log while it runs on a ring. {@link #append} and {@link #commit} are the hot path, and
 * take no lock. Failures become the exceptions that the stock log throws, and stop the database.
 */
public final class RingLog {
  private final NvLog ring;
  private final RawLog records;
  private final RingCopier copier;
  private final Drainer drainer;
  private final RecordCodec codec;
  private final LogFolder folder;
  private final Corruptable store;

  /** Why the log takes no more work: the store is corrupt, or has been shut down. */
  private volatile @Nullable StandardException stoppedBy;

  /** Something that the drainer does for a caller. */
  @FunctionalInterface
  interface DrainerCall<T> {
    T on(Drainer drainer) throws IOException;
  }

  RingLog(
      NvLog ring,
      RingCopier copier,
      Drainer drainer,
      RecordCodec codec,
      LogFolder folder,
      Corruptable store) {
    this.ring = ring;
    this.copier = copier;
    this.drainer = drainer;
    this.codec = codec;
    this.folder = folder;
    this.store = store;
    records = RawLog.of(ring);
  }

  /**
   * Inserts a record, tells its writer the LSN, and returns the instant.
   *
   * @param body the rest of the record, which goes to the ring from where Derby has prepared it
   */
  long append(RecordBuffer head, ByteArray body, RingLogger writer) throws StandardException {
    requireRunning();
    ByteArray rest = codec.encode(head, body);
    try {
      Epoch epoch = copier.epoch();
      long lsn = insert(head, rest);
      writer.inserted(lsn);
      drainer.inserted(lsn);
      FileMap map = epoch.covers(lsn) ? epoch.map : drainer.mapOf(lsn, epoch);
      return map.instantOf(lsn);
    } catch (IOException e) {
      requireRunning();
      throw store.markCorrupt(StandardException.newException(SQLState.LOG_FULL, e));
    }
  }

  /** Returns once the record at {@code lsn}, and all that it builds on, may be acknowledged. */
  public void commit(long lsn) throws StandardException {
    try {
      records.awaitDurable(lsn);
      drainer.admit(lsn);
    } catch (IOException e) {
      throw cannotFlush(e);
    }
  }

  /** Returns once the log files durably hold the record at {@code instant}. */
  void syncTo(LogCounter instant) throws StandardException {
    requireRunning();
    drainer.writingPage();
    if (!copier.mark().coversPageAt(instant.getValueAsLong())) {
      syncAll();
    }
  }

  /** Returns once the log files durably hold every record so far. */
  void syncAll() throws StandardException {
    try {
      drainer.syncTo(ring.endLsn());
    } catch (IOException e) {
      throw cannotFlush(e);
    }
  }

  public <T> T call(DrainerCall<T> call) throws StandardException {
    try {
      return call.on(drainer);
    } catch (IOException e) {
      throw cannotFlush(e);
    }
  }

  long syncedEndInstant() {
    return copier.mark().endInstant();
  }

  public boolean isRunning() {
    return stoppedBy == null;
  }

  /** If not, no freeze holds back a commit whose record is in the ring already. */
  boolean isFrozen() {
    return drainer.freezer().isFrozen();
  }

  boolean survivesPowerLoss() {
    return ring.durability() == Durability.POWER_LOSS;
  }

  /** Fails all later work with {@code reason}, unless the log has stopped already. */
  public void stop(StandardException reason) {
    if (stoppedBy == null) {
      stoppedBy = reason;
    }
    drainer.stop(new IOException("the log has stopped", reason));
  }

  void requireRunning() throws StandardException {
    StandardException reason = stoppedBy;
    if (reason != null) {
      throw StandardException.newException(reason.getMessageId(), reason.getCause());
    }
  }

  StandardException cannotFlush(IOException e) throws StandardException {
    requireRunning();
    return store.markCorrupt(
        StandardException.newException(SQLState.LOG_CANNOT_FLUSH, e, folder.path().toString()));
  }

  private long insert(RecordBuffer head, ByteArray body) throws IOException {
    while (true) {
      try {
        return records.insert(
            head.bytes(), head.length(), body.getArray(), body.getOffset(), body.getLength());
      } catch (LogFullException full) {
        drainer.makeRoom();
      }
    }
  }
}
