package io.nvlog.raft;

import io.microraft.model.log.LogEntry;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.persistence.RaftStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/** Random calls, of the kinds and in the orders that a node can make, to a model and a store. */
final class Workload {
  private final RandomGenerator random;
  private final ModelStore model;
  private final RaftStore store;

  /** The chunks that have yet to arrive of a snapshot from the leader. */
  private final List<SnapshotChunk> awaited = new ArrayList<>();

  private List<String> acknowledged;

  private interface Call {
    void on(RaftStore store) throws IOException;
  }

  Workload(RandomGenerator random, ModelStore model, RaftStore store) {
    this.random = random;
    this.model = model;
    this.store = store;
    this.acknowledged = model.flushed();
  }

  /** Returns what a crash may leave now: the last flush that returned, or one under way. */
  List<List<String>> allowedStates() {
    return List.of(acknowledged, model.flushed());
  }

  void run(int steps) throws IOException {
    call(s -> s.persistAndFlushLocalEndpoint(Models.endpoint(true)));
    call(s -> s.persistAndFlushInitialGroupMembers(Models.view(0)));
    for (int step = 0; step < steps; step++) {
      long entries = model.lastIndex() - model.snapshotIndex();
      int action = entries > 30 ? 0 : random.nextInt(entries == 0 ? 3 : 0, 16);
      long someEntry = model.lastIndex() - random.nextLong(Math.clamp(entries, 1, 8));
      switch (action) {
        case 0 -> takeSnapshot(someEntry);
        case 1, 2 -> call(s -> s.truncateLogEntriesFrom(someEntry));
        case 3 -> changeTermOrRole();
        case 4, 5, 6 -> receiveChunk();
        case 7, 8, 9 -> call(RaftStore::flush);
        default -> appendEntries();
      }
    }
  }

  private void appendEntries() throws IOException {
    List<LogEntry> entries = new ArrayList<>();
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      entries.add(Models.entry(model.lastIndex() + 1 + entries.size(), model.term(), text(6_000)));
    }
    call(s -> s.persistLogEntries(entries));
  }

  private void changeTermOrRole() throws IOException {
    int choice = random.nextInt(5);
    if (choice == 4) {
      var endpoint = Models.endpoint(random.nextBoolean());
      call(s -> s.persistAndFlushLocalEndpoint(endpoint));
    } else {
      var term = Models.term(model.term() + 1, choice == 3 ? null : Models.MEMBERS.get(choice));
      call(s -> s.persistAndFlushTerm(term));
    }
  }

  private void takeSnapshot(long index) throws IOException {
    for (SnapshotChunk chunk : chunksAt(index)) {
      call(s -> s.persistSnapshotChunk(chunk));
    }
    call(RaftStore::flush);
    call(s -> s.truncateLogEntriesUntil(index));
  }

  private void receiveChunk() throws IOException {
    if (!awaited.isEmpty()) {
      long index = awaited.getFirst().getIndex();
      int count = awaited.getFirst().getSnapshotChunkCount();
      if (index <= model.snapshotIndex() || random.nextInt(5) == 0) {
        call(s -> s.deleteSnapshotChunks(index, count));
        awaited.clear();
      }
    }
    if (awaited.isEmpty()) {
      awaited.addAll(
          chunksAt(Math.max(model.snapshotIndex() + 1, model.lastIndex() + random.nextInt(-4, 9))));
      Collections.shuffle(awaited, random);
    }
    SnapshotChunk chunk = awaited.removeLast();
    call(s -> s.persistSnapshotChunk(chunk));
    if (awaited.isEmpty()) {
      call(RaftStore::flush);
      long firstUncommitted = Math.max(1, chunk.getIndex() - random.nextInt(3));
      call(s -> s.truncateLogEntriesFrom(firstUncommitted));
      call(s -> s.truncateLogEntriesUntil(chunk.getIndex()));
    }
  }

  private List<SnapshotChunk> chunksAt(long index) {
    int count = 1 + (int) (index % 4);
    List<SnapshotChunk> chunks = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      chunks.add(Models.chunk(index, number, count, text(number == 1 ? 90_000 : 2_000)));
    }
    return chunks;
  }

  private String text(int maxLength) {
    return "%08x".formatted(random.nextInt()).repeat(random.nextInt(maxLength / 8));
  }

  private void call(Call call) throws IOException {
    call.on(model);
    call.on(store);
    acknowledged = model.flushed();
  }
}
