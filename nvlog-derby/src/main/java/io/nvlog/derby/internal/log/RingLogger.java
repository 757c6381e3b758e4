package io.nvlog.derby.internal.log;

import static io.nvlog.derby.internal.record.RecordCodec.NO_BODY;
import static java.util.Objects.requireNonNullElse;

import io.nvlog.NvLog;
import io.nvlog.derby.internal.drain.Drainer;
import io.nvlog.derby.internal.lock.EarlyRelease;
import io.nvlog.derby.internal.record.RecordBuffer;
import java.io.IOException;
import org.apache.derby.iapi.services.io.ArrayInputStream;
import org.apache.derby.iapi.services.io.LimitObjectInput;
import org.apache.derby.iapi.store.raw.Compensation;
import org.apache.derby.iapi.store.raw.Corruptable;
import org.apache.derby.iapi.store.raw.Loggable;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.log.Logger;
import org.apache.derby.iapi.store.raw.xact.RawTransaction;
import org.apache.derby.iapi.store.raw.xact.TransactionId;
import org.apache.derby.iapi.util.ByteArray;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.impl.store.raw.log.LogRecord;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/**
 * Logs the changes of one of Derby's transaction objects, which runs one transaction after another
 * and is used by one thread at a time.
 */
public final class RingLogger implements Logger {
  private final RingLog log;
  private final LogToFile stock;
  private final Corruptable store;
  private final @Nullable EarlyRelease earlyRelease;
  private final RecordBuffer buffer = new RecordBuffer();
  private final LogRecord header = new LogRecord();
  private final ArrayInputStream preparedData = new ArrayInputStream();
  private long lastLsn = NvLog.NO_LSN;

  /** Whether something outside the log will act on this transaction's end. */
  private boolean endMustReachFiles;

  /** The transaction whose commit or abort is the last record. A prepare is neither. */
  private @Nullable RawTransaction ended;

  RingLogger(RingLog log, LogToFile stock, Corruptable store, @Nullable EarlyRelease earlyRelease) {
    this.earlyRelease = earlyRelease;
    this.log = log;
    this.stock = stock;
    this.store = store;
  }

  @Override
  public LogInstant logAndDo(RawTransaction transaction, Loggable operation)
      throws StandardException {
    ByteArray prepared;
    try {
      startRecord(transaction, operation);
      prepared = requireNonNullElse(operation.getPreparedLog(), NO_BODY);
      buffer.writeInt(prepared.getLength());
      preparedData.setData(prepared.getArray());
      preparedData.setLimit(prepared.getOffset(), prepared.getLength());
    } catch (IOException e) {
      throw cannotSerialize(operation, e);
    }
    LogInstant instant = appendAndApply(transaction, operation, prepared, preparedData);
    ended = header.isComplete() ? transaction : null;
    if ((header.group() & (Loggable.FILE_RESOURCE | Loggable.PREPARE | Loggable.LAST)) != 0) {
      syncIfOthersRelyOnIt();
    }
    return instant;
  }

  @Override
  public LogInstant logAndUndo(
      RawTransaction transaction, Compensation compensation, LogInstant undone, LimitObjectInput in)
      throws StandardException {
    try {
      startRecord(transaction, compensation);
    } catch (IOException e) {
      throw cannotSerialize(compensation, e);
    }
    buffer.writeLong(((LogCounter) undone).getValueAsLong());
    return appendAndApply(transaction, compensation, NO_BODY, in);
  }

  /**
   * Derby calls this only for the record that it has just logged, to end or prepare a transaction.
   *
   * <p>A commit that a freeze holds back keeps its locks. Its readers would otherwise wait for the
   * thaw with no timeout, and the statement that thaws could be among them.
   */
  @Override
  public void flush(LogInstant end) throws StandardException {
    if (earlyRelease == null
        || ended == null
        || log.isFrozen()
        || !earlyRelease.deferWait(ended, lastLsn)) {
      flushAll();
    }
  }

  /** Derby calls this to make good on earlier commits of this object that skipped the flush. */
  @Override
  public void flushAll() throws StandardException {
    if (lastLsn != NvLog.NO_LSN) {
      log.commit(lastLsn);
    }
  }

  /** The stock logger reads the records back from the files, and compensates through this one. */
  @Override
  public void undo(
      RawTransaction transaction, TransactionId id, LogInstant oldest, @Nullable LogInstant newest)
      throws StandardException {
    log.call(Drainer::copy);
    stock.getLogger().undo(transaction, id, oldest, newest);
  }

  @Override
  public void reprepare(
      RawTransaction transaction, TransactionId id, LogInstant oldest, @Nullable LogInstant newest)
      throws StandardException {
    log.call(Drainer::copy);
    stock.getLogger().reprepare(transaction, id, oldest, newest);
  }

  void inserted(long lsn) {
    lastLsn = lsn;
  }

  /** For a transaction that was prepared before this boot. */
  void resumePrepared() {
    endMustReachFiles = !log.survivesPowerLoss();
  }

  private void startRecord(RawTransaction transaction, Loggable operation) throws IOException {
    buffer.clear();
    header.setValue(transaction.getId(), operation);
    buffer.writeObject(header);
  }

  private LogInstant appendAndApply(
      RawTransaction transaction, Loggable operation, ByteArray body, LimitObjectInput in)
      throws StandardException {
    var instant = new LogCounter(log.append(buffer, body, this));
    try {
      operation.doMe(transaction, instant, in);
    } catch (StandardException | IOException e) {
      // The log now says that something happened which did not.
      throw store.markCorrupt(
          StandardException.newException(SQLState.LOG_DO_ME_FAIL, e, operation));
    }
    return instant;
  }

  /**
   * Losing the ring may take back the last commits, but must leave nothing behind that counted on
   * them. Derby deletes a removed jar after the commit, and a transaction manager goes by the
   * prepare and the outcome of an XA transaction.
   */
  private void syncIfOthersRelyOnIt() throws StandardException {
    if ((header.group() & Loggable.FILE_RESOURCE) != 0) {
      endMustReachFiles = true;
    } else if (header.isPrepare() && !log.survivesPowerLoss()) {
      endMustReachFiles = true;
      log.syncAll();
    } else if (header.isComplete() && endMustReachFiles) {
      endMustReachFiles = false;
      log.syncAll();
    }
  }

  private static StandardException cannotSerialize(Loggable operation, IOException cause) {
    return StandardException.newException(SQLState.LOG_WRITE_LOG_RECORD, cause, operation);
  }
}
