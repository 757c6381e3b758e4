package io.nvlog.raft;

import io.nvlog.raft.Change.Kind;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Which changes in the journal still count. It follows new changes as it follows a replay, and
 * holds the LSNs of entries and chunks, not their bytes. Not thread-safe.
 */
final class Contents implements Journal.Reader {
  /** The newest endpoint, members and term. */
  private final Map<Kind, Change> facts = new EnumMap<>(Kind.class);

  /** From the index after the snapshot's, with no gap. */
  private final NavigableMap<Long, Long> entryLsns = new TreeMap<>();

  private final NavigableMap<Long, Snapshot> unfinished = new TreeMap<>();
  private Snapshot snapshot = new Snapshot(0, 0, 0, Map.of());

  private record Snapshot(
      long index, long startLsn, int chunkCount, Map<Integer, Long> chunkLsns) {}

  @Override
  public void change(long lsn, Change change) throws IOException {
    long index = change.index();
    switch (change.kind()) {
      case ENDPOINT, MEMBERS, TERM -> facts.put(change.kind(), change);
      case ENTRIES -> {
        for (int i = 0; i < change.items().size(); i++) {
          entryLsns.put(index + i, lsn);
        }
      }
      case TRUNCATE -> entryLsns.tailMap(index, true).clear();
      case SNAPSHOT -> {
        unfinished.put(index, new Snapshot(index, lsn, change.number(), new HashMap<>()));
        for (byte[] fact : change.items()) {
          change(lsn, Change.parse(fact));
        }
      }
      case CHUNK -> {
        Snapshot owner = unfinished.get(index);
        if (owner != null) { // or else its start was freed, as it no longer counted
          owner.chunkLsns().put(change.number(), lsn);
        }
      }
      case DISCARD -> unfinished.remove(index);
    }
  }

  /**
   * Moves to the newest snapshot that has all its chunks. That waits for the end of a batch, since
   * a node may write its own snapshot over chunks that it had received for the same index.
   */
  @Override
  public void batchEnded() {
    for (Snapshot candidate : unfinished.descendingMap().values()) {
      if (candidate.chunkLsns().size() == candidate.chunkCount()) {
        snapshot = candidate;
        unfinished.headMap(candidate.index(), true).clear();
        entryLsns.headMap(candidate.index(), true).clear();
        return;
      }
    }
  }

  /** A restarted node knows nothing of its earlier chunks, so they must not complete a snapshot. */
  void forgetUnfinished() {
    unfinished.clear();
  }

  /** Returns the chunk count of the unfinished snapshot at an index, or 0 if there is none. */
  int unfinishedChunkCount(long index) {
    Snapshot found = unfinished.get(index);
    return found == null ? 0 : found.chunkCount();
  }

  Optional<byte[]> fact(Kind kind) {
    return Optional.ofNullable(facts.get(kind)).map(change -> change.items().getFirst());
  }

  /** Returns the items of a {@link Kind#SNAPSHOT}. */
  List<byte[]> encodedFacts() {
    return facts.values().stream().map(Change::toByteArray).toList();
  }

  /** Returns 0 if there is no snapshot. */
  long snapshotIndex() {
    return snapshot.index();
  }

  long lastIndex() {
    return entryLsns.isEmpty() ? snapshot.index() : entryLsns.lastKey();
  }

  /** Tells whether the entry at an index is the one that the change at this LSN holds. */
  boolean holdsEntry(long index, long lsn) {
    return entryLsns.getOrDefault(index, -1L) == lsn;
  }

  /** Tells whether the change at this LSN is that chunk of the snapshot. */
  boolean holdsChunk(int number, long lsn) {
    return snapshot.chunkLsns().getOrDefault(number, -1L) == lsn;
  }

  /** Returns the LSN of the oldest change that counts, or 0 if there is no snapshot. */
  long oldestLsn() {
    long lsn = snapshot.startLsn();
    if (!entryLsns.isEmpty()) {
      lsn = Math.min(lsn, entryLsns.firstEntry().getValue());
    }
    for (Snapshot next : unfinished.values()) {
      lsn = Math.min(lsn, next.startLsn());
    }
    return lsn;
  }
}
