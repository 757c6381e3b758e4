package io.nvlog.internal.api;

import io.nvlog.PayloadWriter;
import io.nvlog.RecordHandler;
import io.nvlog.Transaction;
import io.nvlog.internal.log.Copier;
import io.nvlog.internal.log.OpenTransaction;
import io.nvlog.internal.log.Undoer;
import io.nvlog.internal.log.Writer;
import io.nvlog.internal.log.Writer.Wait;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** See {@link Transaction}. */
public final class TransactionImpl implements Transaction {
  private final Writer writer;
  private final OpenTransaction open;

  TransactionImpl(Writer writer, @Nullable Undoer undoer) throws IOException {
    this.writer = writer;
    this.open = writer.begin(undoer);
  }

  @Override
  public long append(byte[] payload, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, payload.length);
    return open.append(Copier.ARRAY, payload, offset, length);
  }

  @Override
  public long append(ByteBuffer payload) throws IOException {
    return open.append(Copier.BUFFER, payload, payload.position(), payload.remaining());
  }

  @Override
  public long append(MemorySegment payload) throws IOException {
    return open.append(Copier.SEGMENT, payload, 0, payload.byteSize());
  }

  @Override
  public long append(int length, PayloadWriter payload) throws IOException {
    return open.append(Copier.WRITER, payload, 0, length);
  }

  @Override
  public long savepoint() {
    return open.savepoint();
  }

  @Override
  public void rollbackTo(long savepoint) throws IOException {
    open.rollbackTo(savepoint);
  }

  @Override
  public void walkBack(RecordHandler handler) throws IOException {
    open.walkBack(RecordImpl.visitor(handler));
  }

  @Override
  public long commit() throws IOException {
    return open.commit(Wait.DURABLE);
  }

  @Override
  public CompletableFuture<Long> commitAsync() throws IOException {
    return writer.whenDurable(open.commit(Wait.STORED));
  }

  @Override
  public void abort() throws IOException {
    open.abort();
  }

  @Override
  public void close() throws IOException {
    open.close();
  }
}
