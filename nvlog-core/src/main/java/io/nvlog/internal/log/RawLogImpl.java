package io.nvlog.internal.log;

import io.nvlog.engine.RawLog;
import io.nvlog.internal.persist.Persistence;
import java.io.IOException;
import java.util.Objects;

/** See {@link RawLog}. */
public final class RawLogImpl implements RawLog {
  private final Writer writer;
  private final Reader reader;
  private final Persistence persistence;

  /** Views a log. */
  public RawLogImpl(NvLogImpl log) {
    this.writer = log.running.writer;
    this.reader = log.running.reader;
    this.persistence = log.running.persistence;
  }

  @Override
  public long insert(byte[] payload, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, payload.length);
    return writer.insert(payload, offset, length);
  }

  @Override
  public long insert(byte[] head, int headLength, byte[] body, int bodyOffset, int bodyLength)
      throws IOException {
    Objects.checkFromIndexSize(0, headLength, head.length);
    Objects.checkFromIndexSize(bodyOffset, bodyLength, body.length);
    return writer.insert(head, headLength, body, bodyOffset, bodyLength);
  }

  @Override
  public void awaitDurable(long lsn) throws IOException {
    writer.awaitDurable(lsn);
  }

  @Override
  public long scanWritten(long fromLsn, Visitor visitor) throws IOException {
    reader.checkReached(fromLsn);
    long endLsn = persistence.advanceWritten();
    if (fromLsn >= endLsn) {
      return fromLsn;
    }
    reader.scan(
        fromLsn,
        endLsn,
        (record, commitLsn, last) ->
            visitor.visit(
                record.recordLsn(),
                record.bytes(),
                record.payloadOffset(),
                record.payloadLength()));
    return endLsn;
  }
}
