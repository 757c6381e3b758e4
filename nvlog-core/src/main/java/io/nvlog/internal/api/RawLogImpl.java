package io.nvlog.internal.api;

import io.nvlog.engine.RawLog;
import io.nvlog.internal.log.Copier;
import io.nvlog.internal.log.Reader;
import io.nvlog.internal.log.Writer;
import io.nvlog.internal.ring.Horizon;
import java.io.IOException;
import java.util.Objects;

/** See {@link RawLog}. */
public final class RawLogImpl implements RawLog {
  private final Writer writer;
  private final Reader reader;
  private final Horizon horizon;

  /** Views a log. */
  public RawLogImpl(NvLogImpl log) {
    this.writer = log.running.writer();
    this.reader = log.running.reader();
    this.horizon = log.running.horizon();
  }

  @Override
  public long insert(byte[] payload, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, payload.length);
    return writer.appendSingle(Copier.ARRAY, payload, offset, length, Writer.Wait.STORED);
  }

  @Override
  public void awaitDurable(long lsn) throws IOException {
    writer.awaitInserted(lsn);
  }

  @Override
  public long scanWritten(long fromLsn, Visitor visitor) throws IOException {
    reader.checkReached(fromLsn);
    long endLsn = horizon.advance();
    if (fromLsn >= endLsn) {
      return fromLsn;
    }
    reader.scan(
        fromLsn,
        endLsn,
        (record, commitLsn, last) ->
            visitor.visit(
                record.lsn(), record.bytes(), record.payloadOffset(), record.payloadLength()));
    return endLsn;
  }
}
