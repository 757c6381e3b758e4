package io.nvlog.raft;

import io.microraft.model.RaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.log.SnapshotEntry;
import io.microraft.persistence.RaftStoreSerializer;
import io.microraft.persistence.RestoredRaftState;
import io.nvlog.raft.Change.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks out of a replay the changes that count, and turns them into a node's state. */
final class Restorer implements Journal.Reader {
  private final Contents contents;
  private final RaftStoreSerializer serializer;
  private final List<LogEntry> entries = new ArrayList<>();
  private final List<SnapshotChunk> chunks = new ArrayList<>();

  Restorer(Contents contents, RaftStoreSerializer serializer) {
    this.contents = contents;
    this.serializer = serializer;
  }

  @Override
  public void change(long lsn, Change change) {
    if (change.kind() == Kind.ENTRIES) {
      for (int i = 0; i < change.items().size(); i++) {
        if (contents.holdsEntry(change.index() + i, lsn)) {
          entries.add(serializer.logEntrySerializer().deserialize(change.items().get(i)));
        }
      }
    } else if (change.kind() == Kind.CHUNK && contents.holdsChunk(change.number(), lsn)) {
      chunks.add(serializer.snapshotChunkSerializer().deserialize(change.items().getFirst()));
    }
  }

  RestoredRaftState state(RaftModelFactory models) throws IOException {
    if (entries.size() != contents.lastIndex() - contents.snapshotIndex()) {
      throw new IOException(
          "the log has only %d of the entries from %d to %d"
              .formatted(entries.size(), contents.snapshotIndex() + 1, contents.lastIndex()));
    }
    return new RestoredRaftState(
        serializer.raftEndpointPersistentStateSerializer().deserialize(required(Kind.ENDPOINT)),
        serializer.raftGroupMembersViewSerializer().deserialize(required(Kind.MEMBERS)),
        contents
            .fact(Kind.TERM)
            .map(serializer.raftTermPersistentState()::deserialize)
            .orElseGet(() -> models.createRaftTermPersistentStateBuilder().setTerm(0).build()),
        snapshot(models),
        entries);
  }

  private byte[] required(Kind kind) throws IOException {
    return contents
        .fact(kind)
        .orElseThrow(() -> new IOException("the log has Raft state, but no record of " + kind));
  }

  private @Nullable SnapshotEntry snapshot(RaftModelFactory models) {
    if (chunks.isEmpty()) {
      return null;
    }
    chunks.sort(Comparator.comparingInt(SnapshotChunk::getSnapshotChunkIndex));
    SnapshotChunk first = chunks.getFirst();
    return models
        .createSnapshotEntryBuilder()
        .setIndex(first.getIndex())
        .setTerm(first.getTerm())
        .setGroupMembersView(first.getGroupMembersView())
        .setSnapshotChunks(chunks)
        .build();
  }
}
