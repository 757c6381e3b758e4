package io.nvlog;

import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.error.NotWrittenException;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.log.Administration;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.internal.log.FollowerImpl;
import io.nvlog.internal.log.NvLogImpl;
import io.nvlog.internal.medium.Host;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * An open write-ahead log. Any number of threads may share it.
 *
 * <p>A method that writes ends in one of three ways. It returns, and the data is as durable as it
 * says. It throws {@link NotWrittenException}, and nothing has changed. Or it throws {@link
 * io.nvlog.error.LogFailedException}: the outcome is unknown, and the log is stopped until it is
 * reopened.
 *
 * <p>Only {@link LogTail#poll} reacts to an interrupt. Every other method finishes its work and
 * leaves the thread's interrupt flag set.
 */
public sealed interface NvLog extends Closeable permits NvLogImpl {
  /** Stands where there is no LSN. It is below every real one. */
  long NO_LSN = 0;

  /** The most bytes that a checkpoint can carry: 60 KiB. */
  int MAX_CHECKPOINT_STATE = 60 << 10;

  /** Starts to configure the log in the given file or DAX device. */
  static NvLogBuilder builder(Path file) {
    return new BuilderImpl(file, Host.system());
  }

  /** Reads a log's header, without recovering it. A log in a file may be open meanwhile. */
  static LogInfo describe(Path file) throws IOException {
    return new Administration(Host.system()).describe(file);
  }

  /**
   * Deletes a closed log, and its archive unless that is {@linkplain NvLogBuilder#keepArchive kept}
   * or may be another copy's. A DAX device is left blank.
   *
   * @throws LogFormatException if the file is not a log; it is left alone
   */
  static void delete(Path file) throws IOException {
    new Administration(Host.system()).delete(file);
  }

  /**
   * Changes the capacity of a closed log in a file. Records, LSNs, owner, group and mode stay as
   * they are. It needs room for a second copy, and a crash leaves either the old log or the new
   * one.
   *
   * @throws TooLargeException if what the ring holds does not fit in the new capacity
   */
  static void resize(Path file, long capacity) throws IOException {
    new Administration(Host.system()).resize(file, capacity);
  }

  /**
   * Replays a kept archive, with no ring: the transactions whose commit LSN is from {@code fromLsn}
   * to {@code lastLsn}, both included. {@link Long#MAX_VALUE} means the end of the archive.
   *
   * @return the LSN from which a later replay would go on
   * @throws LogTruncatedException if the archive starts after {@code fromLsn}
   * @throws LogDamagedException if a segment in that range is missing or damaged
   */
  static long replayArchive(Path folder, long fromLsn, long lastLsn, RecordHandler handler)
      throws IOException {
    return new Administration(Host.system()).replayArchive(folder, fromLsn, lastLsn, handler);
  }

  /**
   * Follows a log that another process writes, as {@link #tail} does. It needs only read
   * permission, and goes on when that process closes the log, crashes or opens it again. The writer
   * does not know of it, and keeps nothing for it.
   *
   * @param position a saved {@link LogTail#position()}, or 0 for the oldest that is there
   * @throws LogTruncatedException if the log has freed what follows the position
   * @throws IllegalArgumentException if the position is far beyond the end of the log
   */
  static LogTail follow(Path file, long position) throws IOException {
    return FollowerImpl.open(Host.system(), file, position);
  }

  /** Commits a transaction of one record, and returns its LSN once it is durable. */
  default long append(byte[] payload) throws IOException {
    return append(payload, 0, payload.length);
  }

  /** As {@link #append(byte[])}, for a part of an array. */
  long append(byte[] payload, int offset, int length) throws IOException;

  /** As {@link #append(byte[])}, for a buffer's remaining bytes. Its position does not move. */
  long append(ByteBuffer payload) throws IOException;

  /** As {@link #append(byte[])}, for a segment. */
  long append(MemorySegment payload) throws IOException;

  /** As {@link #append(byte[])}, for a payload that is serialized straight into the log buffer. */
  long append(int length, PayloadWriter writer) throws IOException;

  /**
   * As {@link #append(byte[])}, but does not wait for the record to be durable. The payload is
   * copied, and takes its place in the commit order, before this returns. So the call itself may
   * wait: for room in the ring, for a write call on {@link Medium#FILE}, and while 65,536 futures
   * are incomplete.
   *
   * @return the LSN, once durable. Dependent actions may run on a thread of the log, one after
   *     another. They may use the log and wait for other futures. One that stays blocked for 50 to
   *     100 ms no longer holds up the rest
   */
  default CompletableFuture<Long> appendAsync(byte[] payload) throws IOException {
    return appendAsync(MemorySegment.ofArray(payload));
  }

  /**
   * As {@link #appendAsync(byte[])}, for a segment, which can wrap a buffer or part of an array.
   */
  CompletableFuture<Long> appendAsync(MemorySegment payload) throws IOException;

  /** Begins a transaction. It costs nothing until its first record. */
  Transaction begin() throws IOException;

  /** Returns an empty batch, which is the fastest way to commit several records together. */
  Batch batch() throws IOException;

  /**
   * Puts every record up to and including {@code lsn} on stable storage, committed or not, on every
   * medium.
   *
   * @throws IllegalArgumentException if {@code lsn} is beyond {@link #endLsn()}
   */
  void flush(long lsn) throws IOException;

  /** Puts every record so far on stable storage. */
  void flush() throws IOException;

  /**
   * Declares that the transactions that committed below {@code lsn} are no longer needed, and frees
   * their space. It works on a full log, is on stable storage on return, and cuts no transaction
   * that is open or commits later. It clears the last checkpoint's state. If {@code lsn} is not
   * above {@link #checkpointLsn()}, the checkpoint and its state stay as they are.
   *
   * @throws IllegalArgumentException if {@code lsn} is beyond {@link #endLsn()}
   */
  void checkpoint(long lsn) throws IOException;

  /**
   * As {@link #checkpoint(long)}, and stores the application's bytes with it, atomically.
   *
   * @throws TooLargeException if there are more than {@link #MAX_CHECKPOINT_STATE} bytes
   * @throws IllegalArgumentException if {@code lsn} is below {@link #checkpointLsn()}
   */
  void checkpoint(long lsn, byte[] state) throws IOException;

  /** Returns the LSN of the newest checkpoint, or where the log began if there is none. */
  long checkpointLsn();

  /** Returns the bytes that the newest checkpoint carried, which may be none. */
  byte[] checkpointState();

  /**
   * Moves everything so far to the archive, without waiting for the watermark.
   *
   * @throws IllegalStateException if the log has no archive
   */
  void archiveNow() throws IOException;

  /**
   * Backs the log up to a folder, which is created if need be, while writers go on. The backup has
   * every commit that was acknowledged before this call and is not freed yet, the checkpoint with
   * its state, and the subscriptions. It is on stable storage on return, and {@link
   * NvLogBuilder#restoreFrom} needs no other file. If the folder has earlier backups of this log,
   * only what is new is copied, and they stay good whatever becomes of this one.
   *
   * @return the highest LSN that the backup covers
   * @throws io.nvlog.error.BackupMismatchException if the folder has backups of another log
   * @throws io.nvlog.error.LogLockedException if another backup is writing to the folder
   * @throws LogDamagedException if the log is damaged, or a file of an earlier backup is missing
   */
  long backupTo(Path folder) throws IOException;

  /**
   * Gives the handler the records of every transaction that committed at or after the checkpoint
   * and before this call: whole transactions, in commit order, less what they rolled back.
   *
   * @return the position from which {@link #tail} or another replay goes on
   */
  long replay(RecordHandler handler) throws IOException;

  /**
   * As {@link #replay(RecordHandler)}, for the commits at or after {@code fromLsn}.
   *
   * @throws LogTruncatedException if a checkpoint has freed any of them
   * @throws IllegalArgumentException if {@code fromLsn} is beyond {@link #endLsn()}
   */
  long replay(long fromLsn, RecordHandler handler) throws IOException;

  /**
   * Follows the commits at or after {@code position} as they become durable. A tail does not hold
   * back truncation.
   *
   * @param position a saved {@link LogTail#position()}, {@link #checkpointLsn()}, {@link #endLsn()}
   *     or what a replay returned
   * @throws IllegalArgumentException if it is beyond {@link #endLsn()}
   */
  LogTail tail(long position) throws IOException;

  /**
   * Opens the subscription with this name, at its acknowledged position. A new name starts at the
   * checkpoint, and is on stable storage on return.
   *
   * @param name text of up to 64 bytes in UTF-8, which is not blank and has no control characters
   * @throws io.nvlog.error.LogLockedException if the subscription has a reader already
   * @throws io.nvlog.error.SubscriptionInvalidatedException if it fell too far behind
   * @throws TooLargeException if the name is new, and the log has 32 subscriptions
   */
  Subscription subscribe(String name) throws IOException;

  /**
   * Deletes a subscription, and frees what the log kept for it.
   *
   * @return false if there is none with this name
   * @throws io.nvlog.error.LogLockedException if it has a reader
   */
  boolean dropSubscription(String name) throws IOException;

  /**
   * Returns about when the commit at an LSN was made. It is not early, and late by up to the
   * {@linkplain NvLogBuilder#flushInterval flush interval}, or by a small share of an old commit's
   * age. A later commit never has an earlier time, whatever the clock does.
   *
   * @throws IllegalArgumentException if {@code commitLsn} is beyond {@link #endLsn()}
   */
  Instant commitTime(long commitLsn) throws IOException;

  /**
   * Returns a position from which a reader gets every commit that was made after a time and that
   * the log still has. It may get a few earlier ones too; see {@link #commitTime}.
   */
  long positionAt(Instant time) throws IOException;

  /**
   * Reads the record that has an LSN, committed or not.
   *
   * @throws LogTruncatedException if a checkpoint has freed it
   * @throws IllegalArgumentException if no record starts there
   */
  LogRecord read(long lsn) throws IOException;

  /**
   * Gives the handler every record at or after {@code fromLsn} in LSN order, <em>including those
   * that are uncommitted or rolled back</em>.
   *
   * @throws LogTruncatedException if a checkpoint has freed any of them
   */
  void scan(long fromLsn, RecordHandler handler) throws IOException;

  /** Returns the LSN that the next record gets. Every LSN given out so far is below it. */
  long endLsn();

  /** Returns the size of the ring in bytes. */
  long capacity();

  /**
   * Returns how many bytes of the ring can be filled without waiting. A record takes its length
   * plus 40, rounded up to a multiple of 64.
   */
  long freeBytes();

  /** Returns the longest payload allowed: a quarter of the ring, and at most 64 MiB. */
  int maxRecordLength();

  /** Returns the ring's file or device, as an absolute path. */
  Path file();

  /** Returns when a transaction's records become durable. */
  FlushPolicy flushPolicy();

  /** Returns the identity that the log got when it was created. */
  UUID id();

  /** Returns the medium in use: never {@link Medium#AUTO}, and {@code PAGE_CACHE} if read-only. */
  Medium medium();

  /** Returns what an acknowledged commit survives. */
  Durability durability();

  /** Tells whether stores and fences go through libpmem. */
  boolean usesLibpmem();

  /** Returns counts and levels for monitoring. It takes no lock, and works after a close too. */
  LogStatistics statistics();

  /** Returns what opening the log found. */
  RecoveryReport recoveryReport();

  /**
   * Waits for the writes under way, puts everything on stable storage and releases the file. Open
   * transactions are left uncommitted, and later calls that read or write throw {@link
   * LogClosedException}. Closing again does nothing.
   *
   * <p>The futures of commits are completed first. This waits for their callbacks, but not for one
   * that stays parked or waits for a lock, since that one may be waiting for the caller.
   */
  @Override
  void close() throws IOException;
}
