package io.nvlog.example.pagestore;

import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.engine.PageDiff;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/**
 * A small storage engine on nvlog's exported API: a buffer pool that writes uncommitted pages, page
 * LSNs, differential records, fuzzy checkpoints and ARIES recovery.
 *
 * <p>It is for one thread, which may have several transactions open. They must keep off each
 * other's bytes. They may share a page, and so the log has to use {@code FlushPolicy.ON_INSERT}.
 */
public final class PageStore {
  /** The bytes of a page that hold data. */
  public static final int DATA_LENGTH = PageFile.PAGE_LENGTH - BufferPool.LSN_LENGTH;

  private final NvLog log;
  private final BufferPool pool;
  private final AriesLog aries;

  /** Recovers the store from a log that has just been opened. */
  public PageStore(NvLog log, PageFile file, int poolPages) throws IOException {
    this.log = log;
    this.pool = new BufferPool(log, file, poolPages);
    this.aries = AriesLog.recover(log, new Handler(pool));
  }

  /** Begins a transaction. Its abort and its rollbacks put the pages back. */
  public Transaction begin() throws IOException {
    return aries.begin();
  }

  /** Returns the data of a page. */
  public byte[] read(long pageId) throws IOException {
    return Arrays.copyOfRange(pool.get(pageId), BufferPool.LSN_LENGTH, PageFile.PAGE_LENGTH);
  }

  /** Changes bytes of a page. */
  public void write(Transaction tx, long pageId, int offset, byte[] data) throws IOException {
    Objects.checkFromIndexSize(offset, data.length, DATA_LENGTH);
    byte[] before = pool.get(pageId);
    byte[] after = before.clone();
    System.arraycopy(data, 0, after, BufferPool.LSN_LENGTH + offset, data.length);
    PageDiff diff = PageDiff.between(pageId, before, after);
    if (!diff.isEmpty()) {
      pool.apply(diff, tx.append(diff.toByteArray()));
    }
  }

  /** Frees the log up to the oldest change that is only in memory. Transactions may be open. */
  public void checkpoint() throws IOException {
    log.checkpoint(pool.sync());
  }

  private record Handler(BufferPool pool) implements AriesHandler {
    @Override
    public void redo(LogRecord record) throws IOException {
      PageDiff diff = PageDiff.parse(record.toByteArray());
      if (BufferPool.lsnOf(pool.get(diff.pageId())) < record.lsn()) {
        pool.apply(diff, record.lsn());
      }
    }

    @Override
    public void undo(LogRecord record, Compensation compensation) throws IOException {
      PageDiff inverse = PageDiff.parse(record.toByteArray()).inverse();
      pool.get(inverse.pageId()); // whatever can fail comes before the compensation is logged
      pool.apply(inverse, compensation.log(inverse.toByteArray()));
    }
  }
}
