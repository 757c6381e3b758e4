package io.nvlog.internal.log;

import io.nvlog.Batch;
import io.nvlog.NvLog;
import io.nvlog.PayloadWriter;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.BatchLayout;
import io.nvlog.internal.format.Frame;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** See {@link Batch}. It builds its frame in place, so a commit has only the header left to do. */
public final class BatchImpl implements Batch {
  private static final int INITIAL_LENGTH = 1024;

  private final Writer writer;

  private byte[] frame = new byte[INITIAL_LENGTH];
  private int bodyLength;
  private int lastEntryOffset;
  private int records;
  private boolean inCallback;

  BatchImpl(Writer writer) {
    this.writer = writer;
  }

  @Override
  public void add(byte[] payload, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, payload.length);
    add(Copier.ARRAY, payload, offset, length);
  }

  @Override
  public void add(ByteBuffer payload) throws IOException {
    add(Copier.BUFFER, payload, payload.position(), payload.remaining());
  }

  @Override
  public void add(MemorySegment payload) throws IOException {
    add(Copier.SEGMENT, payload, 0, payload.byteSize());
  }

  @Override
  public void add(int length, PayloadWriter payload) throws IOException {
    add(Copier.WRITER, payload, 0, length);
  }

  private <T> void add(Copier<T> copier, T source, int from, long length) throws IOException {
    checkNotInCallback();
    long nextBodyLength = bodyLength + BatchLayout.PREFIX_LENGTH + length;
    if (length < 0
        || nextBodyLength
            > Math.min(writer.maxRecordLength(), frame.length - Frame.HEADER_LENGTH)) {
      growFor(length, nextBodyLength);
    }
    int entryAt = Frame.HEADER_LENGTH + bodyLength;
    BatchLayout.putPayloadLength(frame, entryAt, (int) length);
    inCallback = true;
    try {
      copier.copy(source, from, frame, entryAt + BatchLayout.PREFIX_LENGTH, (int) length);
    } finally {
      inCallback = false;
    }
    lastEntryOffset = bodyLength;
    bodyLength = (int) nextBodyLength;
    records++;
  }

  /** The array stays a whole number of lines long, so it has room for the frame's padding. */
  private void growFor(long length, long nextBodyLength) throws IOException {
    writer.checkRecord(length);
    int limit = writer.maxRecordLength();
    if (nextBodyLength > limit) {
      throw new TooLargeException(
          writer.status.file(),
          ("a batch of %d records would take %d bytes, with 4 for each record, and the limit is %d"
                  + " (a quarter of the ring, and at most 64 MiB); commit it, or use a Transaction")
              .formatted(records + 1, nextBodyLength, limit));
    }
    int roomy = Math.clamp(2L * frame.length, (int) nextBodyLength, limit);
    frame = Arrays.copyOf(frame, (int) Frame.footprint(roomy));
  }

  @Override
  public int size() {
    return records;
  }

  @Override
  public void clear() {
    checkNotInCallback();
    bodyLength = 0;
    records = 0;
  }

  @Override
  public long commit() throws IOException {
    return writer.awaitDurable(insert());
  }

  @Override
  public CompletableFuture<Long> commitAsync() throws IOException {
    return writer.asyncCommits.whenDurable(insert());
  }

  private long insert() throws IOException {
    checkNotInCallback();
    writer.checkWritable();
    if (records == 0) {
      return NvLog.NO_LSN;
    }
    long lsn = writer.insertFrame(frame, Frame.finishBatch(frame, bodyLength), records);
    bodyLength = 0;
    records = 0;
    return lsn + lastEntryOffset;
  }

  private void checkNotInCallback() {
    if (inCallback) {
      throw new IllegalStateException("the batch cannot be used from its own callback");
    }
  }
}
