package io.nvlog.raft;

import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.error.LogFailedException;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Changes of any length, in batches. A batch is one transaction, so it costs one sync, and a crash
 * leaves all of it or none. An {@link io.nvlog.Batch} would not do, since a snapshot may pass its
 * limit, and the store needs each change's LSN before the commit. Not thread-safe.
 *
 * <p>A change is cut into records that fit in the smallest ring. It counts once its last record is
 * there, so an append that fails halfway has nothing to take back.
 *
 * <pre>
 * | 'R' | version (1) | flags (1): FIRST, LAST | up to 64 KiB of the change |
 * </pre>
 */
final class Journal implements Closeable {
  private static final short MAGIC_AND_VERSION = 'R' << 8 | 1;
  private static final int HEADER_LENGTH = Short.BYTES + Byte.BYTES;
  private static final int MAX_PIECE_LENGTH = 64 << 10;
  private static final int FIRST = 1;
  private static final int LAST = 2;

  private final NvLog log;
  private @Nullable Transaction batch;

  /** Checked by each commit, as one with nothing left to write would otherwise report success. */
  private final CompletableFuture<LogFailedException> failure = new CompletableFuture<>();

  /** Receives what was committed. */
  interface Reader {
    /** Handles a change, whose first record is at this LSN. */
    void change(long lsn, Change change) throws IOException;

    /** Told that the changes so far were committed together. */
    default void batchEnded() {}
  }

  Journal(NvLog log) {
    this.log = log;
  }

  /** Adds a change to the batch, and returns the LSN of its first record. */
  long append(Change change) throws IOException {
    byte[] bytes = change.toByteArray();
    checkNotFailed();
    try {
      if (batch == null) {
        batch = log.begin();
      }
      long firstLsn = appendPiece(batch, bytes, 0);
      for (int offset = 0; bytes.length - offset > MAX_PIECE_LENGTH; ) {
        offset += MAX_PIECE_LENGTH;
        appendPiece(batch, bytes, offset);
      }
      return firstLsn;
    } catch (LogFailedException e) {
      throw failed(e);
    }
  }

  private static long appendPiece(Transaction batch, byte[] bytes, int offset) throws IOException {
    int length = Math.min(MAX_PIECE_LENGTH, bytes.length - offset);
    byte flags = (byte) ((offset == 0 ? FIRST : 0) | (offset + length == bytes.length ? LAST : 0));
    return batch.append(
        HEADER_LENGTH + length,
        out -> out.putShort(MAGIC_AND_VERSION).put(flags).put(bytes, offset, length));
  }

  /** Puts the batch on stable storage, even on a medium whose commits do not wait for that. */
  void commit() throws IOException {
    checkNotFailed();
    try {
      if (batch != null) {
        batch.commit();
        batch = null; // only now, so that a second call cannot report a lost batch as stored
      }
      log.flush();
    } catch (LogFailedException e) {
      throw failed(e);
    }
  }

  CompletionStage<LogFailedException> failure() {
    return failure.minimalCompletionStage();
  }

  private LogFailedException failed(LogFailedException cause) {
    failure.complete(cause);
    return cause;
  }

  private void checkNotFailed() throws IOException {
    if (failure.isDone()) {
      throw new IOException(
          "the log has failed: close the store and open it again", failure.join());
    }
  }

  /** Lets go of the batches that were committed before the change at this LSN was appended. */
  void freeBelow(long lsn) throws IOException {
    try {
      log.checkpoint(lsn);
    } catch (LogFailedException e) {
      throw failed(e);
    }
  }

  void replay(Reader reader) throws IOException {
    Assembler assembler = new Assembler(reader);
    log.replay(assembler::add);
  }

  @Override
  public void close() throws IOException {
    log.close();
  }

  private static final class Assembler {
    private final Reader reader;
    private final ByteArrayOutputStream pieces = new ByteArrayOutputStream();
    private long firstLsn;

    Assembler(Reader reader) {
      this.reader = reader;
    }

    void add(LogRecord record) throws IOException {
      ByteBuffer header = record.asByteBuffer();
      if (record.length() < HEADER_LENGTH || header.getShort() != MAGIC_AND_VERSION) {
        throw new IOException(
            "the record at LSN %d is not a Raft store's, or a newer version wrote it"
                .formatted(record.lsn()));
      }
      int flags = header.get();
      if ((flags & FIRST) != 0) {
        pieces.reset();
        firstLsn = record.lsn();
      }
      pieces.write(record.toByteArray(), HEADER_LENGTH, record.length() - HEADER_LENGTH);
      if ((flags & LAST) != 0) {
        reader.change(firstLsn, Change.parse(pieces.toByteArray()));
      }
      if (record.endsTransaction()) {
        reader.batchEnded();
      }
    }
  }
}
