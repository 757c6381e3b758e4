package io.nvlog.internal.log;

import io.nvlog.Batch;
import io.nvlog.Durability;
import io.nvlog.FlushPolicy;
import io.nvlog.LogRecord;
import io.nvlog.LogStatistics;
import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.PayloadWriter;
import io.nvlog.RecordHandler;
import io.nvlog.RecoveryReport;
import io.nvlog.Subscription;
import io.nvlog.Transaction;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.backup.BackupProgress;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.ring.Superblocks;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** See {@link NvLog}. */
public final class NvLogImpl implements NvLog {
  final RunningLog running;

  private final Writer writer;
  private final Reader reader;
  private final Superblocks superblocks;
  private final Device device;

  NvLogImpl(RunningLog running) {
    this.running = running;
    this.writer = running.writer;
    this.reader = running.reader;
    this.superblocks = running.opened.superblocks();
    this.device = running.opened.ring().device();
  }

  @Override
  public long append(byte[] payload, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, payload.length);
    return writer.awaitDurable(writer.insert(payload, offset, length));
  }

  @Override
  public long append(ByteBuffer payload) throws IOException {
    return writer.awaitDurable(
        writer.insert(Copier.BUFFER, payload, payload.position(), payload.remaining()));
  }

  @Override
  public long append(MemorySegment payload) throws IOException {
    return writer.awaitDurable(writer.insert(Copier.SEGMENT, payload, 0, payload.byteSize()));
  }

  @Override
  public long append(int length, PayloadWriter payload) throws IOException {
    return writer.awaitDurable(writer.insert(Copier.WRITER, payload, 0, length));
  }

  @Override
  public CompletableFuture<Long> appendAsync(MemorySegment payload) throws IOException {
    return writer.asyncCommits.whenDurable(
        writer.insert(Copier.SEGMENT, payload, 0, payload.byteSize()));
  }

  @Override
  public Transaction begin() throws IOException {
    writer.checkWritable();
    return new TransactionImpl(running, null);
  }

  @Override
  public Batch batch() throws IOException {
    writer.checkWritable();
    return new BatchImpl(writer);
  }

  @Override
  public void flush(long lsn) throws IOException {
    reader.checkReached(lsn);
    running.persistence.awaitStable(Math.min(lsn + 1, endLsn()));
  }

  @Override
  public void flush() throws IOException {
    flush(endLsn());
  }

  @Override
  public void checkpoint(long lsn) throws IOException {
    writer.checkWritable();
    reader.checkReached(lsn);
    running.truncation.checkpoint(lsn, null);
  }

  @Override
  public void checkpoint(long lsn, byte[] state) throws IOException {
    writer.checkWritable();
    reader.checkReached(lsn);
    if (state.length > MAX_CHECKPOINT_STATE) {
      throw new TooLargeException(
          file(),
          "a checkpoint's state of %d bytes is over the limit of %d"
              .formatted(state.length, MAX_CHECKPOINT_STATE));
    }
    running.truncation.checkpoint(Math.max(lsn, Superblock.FIRST_LSN), state.clone());
  }

  @Override
  public long checkpointLsn() {
    return superblocks.current().checkpoint().lsn();
  }

  @Override
  public byte[] checkpointState() {
    return superblocks.current().checkpoint().state().clone();
  }

  @Override
  public void archiveNow() throws IOException {
    writer.checkWritable();
    if (running.opened.archive() == null) {
      throw new IllegalStateException(file() + " has no archive");
    }
    running.truncation.archiveUpTo(endLsn());
  }

  @Override
  public long backupTo(Path folder) throws IOException {
    return RunningBackup.take(running, folder, BackupProgress.NONE).point().endLsn() - 1;
  }

  @Override
  public long replay(RecordHandler handler) throws IOException {
    return replay(checkpointLsn(), handler);
  }

  @Override
  public long replay(long fromLsn, RecordHandler handler) throws IOException {
    try (Commits commits = reader.commitsFrom(fromLsn)) {
      long endLsn = reader.settledEnd();
      writer.awaitDurable(endLsn - 1); // never show a commit that a crash could take back
      commits.visitAll(endLsn, endLsn, RecordImpl.visitor(handler));
      return commits.position();
    }
  }

  @Override
  public LogTail tail(long position) throws IOException {
    return new TailImpl(running, reader.commitsFrom(position));
  }

  @Override
  public Subscription subscribe(String name) throws IOException {
    return running.subscriptions.open(name);
  }

  @Override
  public boolean dropSubscription(String name) throws IOException {
    return running.subscriptions.drop(name);
  }

  @Override
  public Instant commitTime(long commitLsn) throws IOException {
    reader.checkReached(commitLsn);
    return running.timekeeper.commitTime(commitLsn);
  }

  @Override
  public long positionAt(Instant time) throws IOException {
    running.status.checkRunning();
    return running.timekeeper.positionAt(time);
  }

  @Override
  public LogRecord read(long lsn) throws IOException {
    LogRecord[] found = new LogRecord[1];
    reader.read(lsn, RecordImpl.visitor(record -> found[0] = record));
    return found[0];
  }

  @Override
  public void scan(long fromLsn, RecordHandler handler) throws IOException {
    reader.checkReached(fromLsn);
    reader.scan(fromLsn, reader.settledEnd(), RecordImpl.visitor(handler));
  }

  @Override
  public long endLsn() {
    return running.end.lsn();
  }

  @Override
  public long capacity() {
    return superblocks.current().capacity();
  }

  @Override
  public long freeBytes() {
    return running.space.free();
  }

  @Override
  public int maxRecordLength() {
    return writer.maxRecordLength();
  }

  @Override
  public Path file() {
    return running.opened.status().file();
  }

  @Override
  public FlushPolicy flushPolicy() {
    return running.options.flushPolicy();
  }

  @Override
  public UUID id() {
    return superblocks.current().identity().id();
  }

  @Override
  public Medium medium() {
    return device.medium();
  }

  @Override
  public Durability durability() {
    return device.durability();
  }

  @Override
  public boolean usesLibpmem() {
    return device.usesLibpmem();
  }

  @Override
  public LogStatistics statistics() {
    return StatisticsImpl.of(running);
  }

  @Override
  public RecoveryReport recoveryReport() {
    return ReportImpl.of(running.opened);
  }

  @Override
  public void close() throws IOException {
    running.close();
  }

  @Override
  public String toString() {
    return "NvLog[%s, %s, %s]".formatted(file(), medium(), durability());
  }
}
