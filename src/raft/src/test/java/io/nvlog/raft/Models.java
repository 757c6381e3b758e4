package io.nvlog.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.microraft.RaftEndpoint;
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
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Short ways to make MicroRaft's objects, for an application whose operations are strings. */
final class Models {
  static final RaftModelFactory FACTORY = new DefaultRaftModelFactory();
  static final List<RaftEndpoint> MEMBERS = List.of(new Name("a"), new Name("b"), new Name("c"));
  static final RaftStoreSerializer SERIALIZER =
      new BinaryRaftSerializer(
          BinaryRaftSerializer.of(
              endpoint -> ((Name) endpoint).name().getBytes(UTF_8),
              bytes -> new Name(new String(bytes, UTF_8))),
          BinaryRaftSerializer.of(
              operation -> ((String) operation).getBytes(UTF_8),
              bytes -> new String(bytes, UTF_8)));

  record Name(String name) implements RaftEndpoint, Serializable {
    @Override
    public Object getId() {
      return name;
    }
  }

  private Models() {}

  /** Does what a node does when it starts. */
  static void start(RaftStore store) throws IOException {
    store.persistAndFlushLocalEndpoint(endpoint(true));
    store.persistAndFlushInitialGroupMembers(view(0));
  }

  static RaftEndpointPersistentState endpoint(boolean voting) {
    return FACTORY
        .createRaftEndpointPersistentStateBuilder()
        .setLocalEndpoint(MEMBERS.getFirst())
        .setVoting(voting)
        .build();
  }

  static RaftGroupMembersView view(long index) {
    return FACTORY
        .createRaftGroupMembersViewBuilder()
        .setLogIndex(index)
        .setMembers(MEMBERS)
        .setVotingMembers(MEMBERS.subList(0, 2))
        .build();
  }

  static RaftTermPersistentState term(int term, RaftEndpoint vote) {
    return FACTORY.createRaftTermPersistentStateBuilder().setTerm(term).setVotedFor(vote).build();
  }

  static LogEntry entry(long index, int term, Object operation) {
    return FACTORY
        .createLogEntryBuilder()
        .setIndex(index)
        .setTerm(term)
        .setOperation(operation)
        .build();
  }

  static SnapshotChunk chunk(long index, int number, int count, String operation) {
    return FACTORY
        .createSnapshotChunkBuilder()
        .setIndex(index)
        .setTerm(7)
        .setSnapshotChunkIndex(number)
        .setSnapshotChunkCount(count)
        .setGroupMembersView(view(index - 1))
        .setOperation(operation)
        .build();
  }

  @SuppressWarnings("unchecked") // MicroRaft keeps the chunks as a snapshot's operation
  static List<SnapshotChunk> chunksOf(RestoredRaftState state) {
    return state.getSnapshotEntry() == null
        ? List.of()
        : (List<SnapshotChunk>) state.getSnapshotEntry().getOperation();
  }
}
