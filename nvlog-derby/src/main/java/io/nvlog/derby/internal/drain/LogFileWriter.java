package io.nvlog.derby.internal.drain;

import static org.apache.derby.impl.store.raw.log.LogToFile.LOG_FILE_HEADER_SIZE;
import static org.apache.derby.impl.store.raw.log.LogToFile.LOG_RECORD_OVERHEAD;

import io.nvlog.derby.internal.database.Storage;
import io.nvlog.engine.RawLog;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.derby.iapi.services.io.StoredFormatIds;
import org.apache.derby.impl.store.raw.log.LogCounter;

/**
 * Writes Derby's log files, putting each record at the instant that it was promised. It is unusable
 * after a failure. Only {@link #syncFlushed} may run beside its other methods.
 *
 * <pre>
 * big-endian
 * file     format id (4) | 9 (4) | file number (8) | end of the file before (8) | records | 0 (4)
 * record   length (4) | instant (8) | payload, padded with zeros | length (4)
 * </pre>
 */
public final class LogFileWriter implements Closeable {
  private static final int OBSOLETE_VERSION = 9;
  private static final int PAYLOAD_OFFSET = Integer.BYTES + Long.BYTES;
  private static final int END_LENGTH = Integer.BYTES;

  /** The size of a replication buffer: Derby queues larger chunks without any limit. */
  private static final int CHUNK_LENGTH = 32 << 10;

  /** Gets a copy of what is written: whole records, or the four zeros that end a file. */
  @FunctionalInterface
  public interface Follower {
    Follower NONE = (_, _, _) -> {};

    void written(long lastInstant, byte[] bytes, int length);
  }

  private final LogFolder folder;
  private final byte[] filler;
  private volatile Follower follower = Follower.NONE;
  private byte[] chunk = new byte[CHUNK_LENGTH + END_LENGTH];
  private ByteBuffer chunkView = ByteBuffer.wrap(chunk);
  private int chunkLength;
  private Storage.Output file;
  private long fileNumber;

  /** Where the next record goes. The chunk holds the bytes just before. */
  private long position;

  private long lastInstant;

  /** Set at first, since whoever made or copied the files may not have synced the folder. */
  private boolean folderChanged = true;

  /** Whether a sync has failed, after which another could report success for lost data. */
  private boolean inDoubt;

  private LogFileWriter(LogFolder folder, byte[] filler, long endInstant) throws IOException {
    this.folder = folder;
    this.filler = filler;
    fileNumber = LogCounter.getLogFileNumber(endInstant);
    position = LogCounter.getLogFilePosition(endInstant);
    file = folder.storage().open(folder.logFile(fileNumber));
  }

  /** Removes whatever follows {@code endInstant}, and goes on from there. */
  public static LogFileWriter cutBackTo(long endInstant, LogFolder folder, byte[] filler)
      throws IOException {
    var writer = new LogFileWriter(folder, filler, endInstant);
    try {
      for (long later : folder.logFileNumbers().tailSet(writer.fileNumber, false)) {
        Files.delete(folder.logFile(later));
      }
      writer.file.truncate(writer.position);
      writer.writeChunk();
      return writer;
    } catch (IOException e) {
      writer.close();
      throw e;
    }
  }

  /** Tells whether the files reach as far as {@code endInstant}. */
  public static boolean reaches(long endInstant, LogFolder folder) {
    long length = folder.logFile(LogCounter.getLogFileNumber(endInstant)).toFile().length();
    return length >= LogCounter.getLogFilePosition(endInstant);
  }

  /** Turns a record into a filler, durably. What is left of its payload counts as padding. */
  public static void blank(long instant, LogFolder folder, byte[] filler) throws IOException {
    Path path = folder.logFile(LogCounter.getLogFileNumber(instant));
    try (Storage.Output file = folder.storage().open(path)) {
      file.write(LogCounter.getLogFilePosition(instant) + PAYLOAD_OFFSET, filler, filler.length);
      folder.sync(file);
    }
  }

  /** Any thread may call this. */
  public void setFollower(Follower next) {
    follower = next;
  }

  public long endInstant() {
    return LogCounter.makeLogInstantAsLong(fileNumber, position);
  }

  /** Returns the instant of the last record that this writer was given, or 0. */
  long lastInstant() {
    return lastInstant;
  }

  /** Adds a record, after fillers if it does not start where the last one ended. */
  public void append(long instant, byte[] payload, int offset, int length) throws IOException {
    if (instant != endInstant()) {
      fillTo(instant);
    }
    put(payload, offset, length, (int) RawLog.footprint(length));
  }

  /** Makes what was appended visible to readers of the files. */
  public void flush() throws IOException {
    if (chunkLength > 0) {
      writeChunk();
    }
  }

  /** Makes all the files durable, whoever has made or deleted them. */
  public void sync() throws IOException {
    flush();
    syncFlushed();
  }

  void syncFolder() throws IOException {
    folder.syncEntries();
    folderChanged = false;
  }

  /** Makes durable what had been flushed before the call. */
  synchronized void syncFlushed() throws IOException {
    syncFile();
    if (folderChanged) {
      syncFolder();
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void fillTo(long instant) throws IOException {
    if (instant < endInstant()) {
      throw new IOException(
          "a record belongs at %s, but the log ends at %s"
              .formatted(new LogCounter(instant), new LogCounter(endInstant())));
    }
    while (fileNumber < LogCounter.getLogFileNumber(instant)) {
      if (position == LOG_FILE_HEADER_SIZE) {
        put(filler, 0, filler.length, FileMap.GRAIN); // Derby's scans stop at an empty file
      }
      startNextFile();
    }
    long target = LogCounter.getLogFilePosition(instant);
    while (position < target) {
      put(filler, 0, filler.length, (int) Math.min(target - position, CHUNK_LENGTH));
    }
  }

  private void put(byte[] payload, int offset, int length, int footprint) throws IOException {
    if (chunkLength + footprint > CHUNK_LENGTH) {
      flush();
      if (footprint + END_LENGTH > chunk.length) {
        chunk = new byte[footprint + END_LENGTH];
        chunkView = ByteBuffer.wrap(chunk);
      }
    }
    int paddedLength = footprint - LOG_RECORD_OVERHEAD;
    int payloadOffset = chunkLength + PAYLOAD_OFFSET;
    lastInstant = endInstant();
    chunkView.putInt(chunkLength, paddedLength).putLong(chunkLength + Integer.BYTES, lastInstant);
    System.arraycopy(payload, offset, chunk, payloadOffset, length);
    Arrays.fill(chunk, payloadOffset + length, payloadOffset + paddedLength, (byte) 0);
    chunkView.putInt(payloadOffset + paddedLength, paddedLength);
    chunkLength += footprint;
    position += footprint;
  }

  /** Ends the file every time, so that a backup of it leads on to files that do not exist yet. */
  private void writeChunk() throws IOException {
    chunkView.putInt(chunkLength, 0);
    file.write(position - chunkLength, chunk, chunkLength + END_LENGTH);
    if (chunkLength > 0) {
      follower.written(lastInstant, chunk, chunkLength);
    }
    chunkLength = 0;
  }

  private void syncFile() throws IOException {
    if (inDoubt) {
      throw new IOException("an earlier sync of " + folder.logFile(fileNumber) + " has failed");
    }
    inDoubt = true;
    folder.sync(file);
    inDoubt = false;
  }

  private synchronized void startNextFile() throws IOException {
    if (fileNumber + 1 >= LogCounter.MAX_LOGFILE_NUMBER) {
      throw new IOException("Derby has run out of numbers for log files");
    }
    flush();
    syncFile();
    file.close();
    follower.written(lastInstant, new byte[END_LENGTH], END_LENGTH);

    byte[] start = new byte[LOG_FILE_HEADER_SIZE + END_LENGTH];
    ByteBuffer.wrap(start)
        .putInt(StoredFormatIds.FILE_STREAM_LOG_FILE)
        .putInt(OBSOLETE_VERSION)
        .putLong(fileNumber + 1)
        .putLong(endInstant());
    fileNumber++;
    position = LOG_FILE_HEADER_SIZE;
    folderChanged = true;
    file = folder.storage().open(folder.logFile(fileNumber));
    file.write(0, start, start.length);
  }
}
