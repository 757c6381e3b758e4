package io.nvlog.raft;

import static java.util.Objects.requireNonNull;

import io.microraft.lifecycle.RaftNodeLifecycleAware;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RaftStoreSerializer;
import io.microraft.persistence.RestoredRaftState;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.LogFailedException;
import io.nvlog.raft.Change.Kind;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * The durable state of one MicroRaft node, in one log. Thread-safe.
 *
 * <p>All that is persisted between two flushes is one transaction. It costs one sync or one fence,
 * and a crash leaves all of it or none. A flush that completes a snapshot also frees the log that
 * the snapshot replaces.
 *
 * <p>A call that throws a {@link io.nvlog.error.NotWrittenException}, or that the serializer fails,
 * has changed nothing. After a {@link LogFailedException} the outcome is unknown and every write
 * fails: see {@link #failure()}.
 */
public final class NvLogRaftStore implements RaftStore, RaftNodeLifecycleAware, Closeable {
  private final Journal journal;
  private final RaftStoreSerializer serializer;
  private final Contents contents = new Contents();

  /** A node that started afresh over earlier state could vote twice in a term. */
  private boolean awaitsRestore;

  private boolean closed;

  private NvLogRaftStore(NvLog log, RaftStoreSerializer serializer) throws IOException {
    this.journal = new Journal(log);
    this.serializer = serializer;
    journal.replay(contents);
    contents.forgetUnfinished();
    log.flush(); // the node takes what it restores for durable, even if a kill cut its flush short
    journal.freeBelow(contents.oldestLsn());
    awaitsRestore = hasState();
  }

  /**
   * Creates or opens a store in a file. What outgrows the default ring of 64 MiB goes to the folder
   * {@code <file>.archive}, so only the disk limits the store's size.
   */
  public static NvLogRaftStore open(Path file, RaftStoreSerializer serializer) throws IOException {
    return open(NvLog.builder(file).archiveTo(Path.of(file + ".archive")), serializer);
  }

  /**
   * Creates or opens a store in a log of the caller's choice. Without an archive, the ring has to
   * hold two snapshots and all the entries from the older one on. The store takes the checkpoints.
   *
   * @throws IOException as {@link NvLogBuilder#open()} does, or if the log holds something else
   */
  public static NvLogRaftStore open(NvLogBuilder log, RaftStoreSerializer serializer)
      throws IOException {
    requireNonNull(serializer, "serializer");
    NvLog opened = log.open();
    try {
      return new NvLogRaftStore(opened, serializer);
    } catch (IOException | RuntimeException e) {
      try (opened) {
        throw e;
      }
    }
  }

  /** As {@link #restore(RaftModelFactory)}, for a node with MicroRaft's default models. */
  public Optional<RestoredRaftState> restore() throws IOException {
    return restore(new DefaultRaftModelFactory());
  }

  /**
   * Flushes, and returns the state for {@code RaftNodeBuilder.setRestoredState}, or nothing if no
   * node has started on this store. A store that has state refuses writes until this is called.
   */
  public synchronized Optional<RestoredRaftState> restore(RaftModelFactory models)
      throws IOException {
    flush();
    if (!hasState()) {
      return Optional.empty();
    }
    Restorer restorer = new Restorer(contents, serializer);
    journal.replay(restorer);
    RestoredRaftState state = restorer.state(models);
    awaitsRestore = false;
    return Optional.of(state);
  }

  /**
   * Returns a stage that completes if a write or a sync fails. The node then terminates itself, and
   * another can start from a newly opened store. An action added beforehand runs on the node's
   * thread before the call that failed returns, so it must not wait for the node.
   */
  public CompletionStage<LogFailedException> failure() {
    return journal.failure();
  }

  /** An endpoint alone is from a node that died as it first started, and has promised nothing. */
  private boolean hasState() {
    return contents.fact(Kind.MEMBERS).isPresent()
        || contents.fact(Kind.TERM).isPresent()
        || contents.lastIndex() > 0;
  }

  @Override
  public synchronized void persistAndFlushLocalEndpoint(RaftEndpointPersistentState endpoint)
      throws IOException {
    persistFact(
        Kind.ENDPOINT, serializer.raftEndpointPersistentStateSerializer().serialize(endpoint));
  }

  @Override
  public synchronized void persistAndFlushInitialGroupMembers(RaftGroupMembersView members)
      throws IOException {
    persistFact(Kind.MEMBERS, serializer.raftGroupMembersViewSerializer().serialize(members));
  }

  @Override
  public synchronized void persistAndFlushTerm(RaftTermPersistentState term) throws IOException {
    persistFact(Kind.TERM, serializer.raftTermPersistentState().serialize(term));
  }

  /** MicroRaft repeats itself at every start, which then costs no sync and no room. */
  private void persistFact(Kind kind, byte[] bytes) throws IOException {
    checkWritable();
    if (contents.fact(kind).filter(old -> Arrays.equals(old, bytes)).isEmpty()) {
      append(new Change(kind, 0, 0, List.of(bytes)));
    }
    flush();
  }

  /**
   * {@inheritDoc}
   *
   * @throws IllegalArgumentException if they do not follow on from the last entry or the snapshot
   */
  @Override
  public synchronized void persistLogEntries(List<LogEntry> entries) throws IOException {
    checkWritable();
    long firstIndex = contents.lastIndex() + 1;
    List<byte[]> items = new ArrayList<>(entries.size());
    for (LogEntry entry : entries) {
      long expected = firstIndex + items.size();
      if (entry.getIndex() != expected) {
        throw new IllegalArgumentException(
            "the next entry is " + expected + ", not " + entry.getIndex());
      }
      items.add(serializer.logEntrySerializer().serialize(entry));
    }
    if (!items.isEmpty()) {
      append(new Change(Kind.ENTRIES, firstIndex, 0, items));
    }
  }

  /**
   * {@inheritDoc}
   *
   * <p>A snapshot counts from the flush at which it has all its chunks. Those from before the store
   * was opened do not help, and a chunk that is not newer than the store's snapshot is ignored.
   */
  @Override
  public synchronized void persistSnapshotChunk(SnapshotChunk chunk) throws IOException {
    checkWritable();
    long index = chunk.getIndex();
    int number = chunk.getSnapshotChunkIndex();
    int count = chunk.getSnapshotChunkCount();
    if (number < 0 || number >= count) {
      throw new IllegalArgumentException("a snapshot of " + count + " has no chunk " + number);
    }
    if (index > contents.snapshotIndex()) {
      byte[] bytes = serializer.snapshotChunkSerializer().serialize(chunk);
      if (contents.unfinishedChunkCount(index) != count) {
        append(new Change(Kind.SNAPSHOT, index, count, contents.encodedFacts()));
      }
      append(new Change(Kind.CHUNK, index, number, List.of(bytes)));
    }
  }

  /**
   * {@inheritDoc}
   *
   * <p>The snapshot is never cut. A node that has just flushed one from the leader drops its own
   * uncommitted entries with an index that the snapshot may cover.
   */
  @Override
  public synchronized void truncateLogEntriesFrom(long index) throws IOException {
    checkWritable();
    append(new Change(Kind.TRUNCATE, index, 0, List.of()));
  }

  /**
   * Has nothing to do, as the flush of a snapshot has dropped all the entries that it covers.
   *
   * @throws IllegalArgumentException if no flushed snapshot covers that index
   */
  @Override
  public synchronized void truncateLogEntriesUntil(long index) throws IOException {
    checkWritable();
    if (index > contents.snapshotIndex()) {
      throw new IllegalArgumentException(
          "no flushed snapshot covers entry %d; a state machine must give at least one chunk"
              .formatted(index));
    }
  }

  /** Discards an unfinished snapshot. One that has been flushed whole is never deleted. */
  @Override
  public synchronized void deleteSnapshotChunks(long index, int chunkCount) throws IOException {
    checkWritable();
    if (contents.unfinishedChunkCount(index) > 0) {
      append(new Change(Kind.DISCARD, index, 0, List.of()));
    }
  }

  /** Puts all changes so far on stable storage, on every medium. It needs no free space. */
  @Override
  public synchronized void flush() throws IOException {
    checkOpen();
    journal.commit();
    long oldSnapshotIndex = contents.snapshotIndex();
    contents.batchEnded();
    if (contents.snapshotIndex() != oldSnapshotIndex) {
      journal.freeBelow(contents.oldestLsn());
    }
  }

  private void append(Change change) throws IOException {
    contents.change(journal.append(change), change);
  }

  private void checkWritable() throws IOException {
    checkOpen();
    if (awaitsRestore) {
      throw new IllegalStateException(
          "the store holds a node's state: call restore(), and give that to setRestoredState");
    }
  }

  private void checkOpen() throws IOException {
    if (closed) {
      throw new IOException("the Raft store is closed");
    }
  }

  /**
   * Closes the store. MicroRaft calls this when a node that has started terminates. If the node was
   * never started, or failed to start, it may not: so call {@link #close()} in any case.
   */
  @Override
  public void onRaftNodeTerminate() {
    try {
      close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Releases the log, and drops what was not flushed. Closing again does nothing. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    journal.close();
  }
}
