package io.nvlog.raft;

import io.microraft.model.log.BaseLogEntry;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RestoredRaftState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a store should hold, in plain lists. */
final class ModelStore implements RaftStore {
  private RaftEndpointPersistentState endpoint;
  private RaftGroupMembersView members;
  private RaftTermPersistentState term = Models.term(0, null);
  private List<SnapshotChunk> snapshot = List.of();
  private final List<LogEntry> entries = new ArrayList<>();
  private final Map<Long, Map<Integer, SnapshotChunk>> received = new TreeMap<>();
  private List<String> flushed = List.of();

  static ModelStore of(Optional<RestoredRaftState> restored) {
    ModelStore model = new ModelStore();
    restored.ifPresent(
        state -> {
          model.endpoint = state.getLocalEndpointPersistentState();
          model.members = state.getInitialGroupMembers();
          model.term = state.getTermPersistentState();
          model.snapshot = Models.chunksOf(state);
          model.entries.addAll(state.getLogEntries());
          model.describe();
        });
    return model;
  }

  /** Returns a line for each thing that the last flush made durable. */
  List<String> flushed() {
    return flushed;
  }

  int term() {
    return term.getTerm();
  }

  long snapshotIndex() {
    return snapshot.isEmpty() ? 0 : snapshot.getFirst().getIndex();
  }

  long lastIndex() {
    return snapshotIndex() + entries.size();
  }

  @Override
  public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState next) {
    endpoint = next;
    flush();
  }

  @Override
  public void persistAndFlushInitialGroupMembers(RaftGroupMembersView next) {
    members = next;
    flush();
  }

  @Override
  public void persistAndFlushTerm(RaftTermPersistentState next) {
    term = next;
    flush();
  }

  @Override
  public void persistLogEntries(List<LogEntry> next) {
    entries.addAll(next);
  }

  @Override
  public void persistSnapshotChunk(SnapshotChunk chunk) {
    received
        .computeIfAbsent(chunk.getIndex(), _ -> new TreeMap<>())
        .put(chunk.getSnapshotChunkIndex(), chunk);
  }

  @Override
  public void truncateLogEntriesFrom(long index) {
    entries.removeIf(entry -> entry.getIndex() >= index);
  }

  @Override
  public void truncateLogEntriesUntil(long index) {
    entries.removeIf(entry -> entry.getIndex() <= index);
  }

  @Override
  public void deleteSnapshotChunks(long index, int chunkCount) {
    received.remove(index);
  }

  @Override
  public void flush() {
    received.forEach(
        (index, byNumber) -> {
          List<SnapshotChunk> chunks = List.copyOf(byNumber.values());
          if (index > snapshotIndex()
              && chunks.size() == chunks.getFirst().getSnapshotChunkCount()) {
            snapshot = chunks;
            truncateLogEntriesUntil(index);
          }
        });
    describe();
  }

  private void describe() {
    List<String> lines = new ArrayList<>();
    if (members != null) {
      lines.add(endpoint.getLocalEndpoint() + " votes: " + endpoint.isVoting());
      lines.add(describe(members));
      lines.add("term " + term.getTerm() + " for " + term.getVotedFor());
      for (SnapshotChunk chunk : snapshot) {
        String place = chunk.getSnapshotChunkIndex() + "/" + chunk.getSnapshotChunkCount();
        lines.add(place + " of " + describe(chunk) + " " + describe(chunk.getGroupMembersView()));
      }
      entries.forEach(entry -> lines.add(describe(entry)));
    }
    flushed = lines;
  }

  private static String describe(RaftGroupMembersView view) {
    return view.getLogIndex() + " " + view.getMembers() + " " + view.getVotingMembers();
  }

  private static String describe(BaseLogEntry entry) {
    return entry.getIndex() + "@" + entry.getTerm() + " #" + entry.getOperation().hashCode();
  }
}
