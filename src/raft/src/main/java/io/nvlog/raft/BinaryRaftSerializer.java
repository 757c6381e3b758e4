package io.nvlog.raft;

import static java.util.Objects.requireNonNull;

import io.microraft.MembershipChangeMode;
import io.microraft.RaftEndpoint;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.groupop.UpdateRaftGroupMembersOp;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStoreSerializer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * Serializes MicroRaft's own types, changes of membership included, given serializers for the two
 * kinds of object that belong to the application. It uses neither reflection nor Java
 * serialization, and is as thread-safe as those two.
 *
 * <p>Bytes that it did not write make it throw {@link UncheckedIOException}, or {@link
 * IllegalArgumentException}.
 */
public final class BinaryRaftSerializer implements RaftStoreSerializer {
  private final Serializer<RaftEndpoint> endpoints;
  private final Serializer<Object> operations;
  private final RaftModelFactory models;

  /** As the other constructor, for a node with MicroRaft's default models. */
  public BinaryRaftSerializer(Serializer<RaftEndpoint> endpoints, Serializer<Object> operations) {
    this(endpoints, operations, new DefaultRaftModelFactory());
  }

  /**
   * Builds on the application's serializers.
   *
   * @param operations for what is replicated, the state machine's new-term operation, and the
   *     chunks of its snapshots
   */
  public BinaryRaftSerializer(
      Serializer<RaftEndpoint> endpoints, Serializer<Object> operations, RaftModelFactory models) {
    this.endpoints = requireNonNull(endpoints, "endpoints");
    this.operations = requireNonNull(operations, "operations");
    this.models = requireNonNull(models, "models");
  }

  /** Makes a serializer of two functions. */
  public static <T> Serializer<T> of(Function<T, byte[]> toBytes, Function<byte[], T> fromBytes) {
    return new Serializer<>() {
      @Override
      public byte[] serialize(T value) {
        return toBytes.apply(value);
      }

      @Override
      public T deserialize(byte[] bytes) {
        return fromBytes.apply(bytes);
      }
    };
  }

  @Override
  public Serializer<RaftEndpoint> raftEndpointSerializer() {
    return endpoints;
  }

  @Override
  public Serializer<RaftGroupMembersView> raftGroupMembersViewSerializer() {
    return new Streamed<>(this::writeView, this::readView);
  }

  @Override
  public Serializer<RaftEndpointPersistentState> raftEndpointPersistentStateSerializer() {
    return new Streamed<>(
        (out, state) -> {
          write(out, endpoints, state.getLocalEndpoint());
          out.writeBoolean(state.isVoting());
        },
        in ->
            models
                .createRaftEndpointPersistentStateBuilder()
                .setLocalEndpoint(read(in, endpoints))
                .setVoting(in.readBoolean())
                .build());
  }

  @Override
  public Serializer<RaftTermPersistentState> raftTermPersistentState() {
    return new Streamed<>(
        (out, state) -> {
          RaftEndpoint vote = state.getVotedFor();
          out.writeInt(state.getTerm());
          out.writeBoolean(vote != null);
          if (vote != null) {
            write(out, endpoints, vote);
          }
        },
        in ->
            models
                .createRaftTermPersistentStateBuilder()
                .setTerm(in.readInt())
                .setVotedFor(in.readBoolean() ? read(in, endpoints) : null)
                .build());
  }

  @Override
  public Serializer<LogEntry> logEntrySerializer() {
    return new Streamed<>(
        (out, entry) -> {
          out.writeLong(entry.getIndex());
          out.writeInt(entry.getTerm());
          out.writeBoolean(entry.getOperation() instanceof UpdateRaftGroupMembersOp);
          if (entry.getOperation() instanceof UpdateRaftGroupMembersOp update) {
            writeUpdate(out, update);
          } else {
            write(out, operations, entry.getOperation());
          }
        },
        in ->
            models
                .createLogEntryBuilder()
                .setIndex(in.readLong())
                .setTerm(in.readInt())
                .setOperation(in.readBoolean() ? readUpdate(in) : read(in, operations))
                .build());
  }

  @Override
  public Serializer<SnapshotChunk> snapshotChunkSerializer() {
    return new Streamed<>(
        (out, chunk) -> {
          out.writeLong(chunk.getIndex());
          out.writeInt(chunk.getTerm());
          out.writeInt(chunk.getSnapshotChunkIndex());
          out.writeInt(chunk.getSnapshotChunkCount());
          writeView(out, chunk.getGroupMembersView());
          write(out, operations, chunk.getOperation());
        },
        in ->
            models
                .createSnapshotChunkBuilder()
                .setIndex(in.readLong())
                .setTerm(in.readInt())
                .setSnapshotChunkIndex(in.readInt())
                .setSnapshotChunkCount(in.readInt())
                .setGroupMembersView(readView(in))
                .setOperation(read(in, operations))
                .build());
  }

  private void writeView(DataOutputStream out, RaftGroupMembersView view) throws IOException {
    out.writeLong(view.getLogIndex());
    writeEndpoints(out, view.getMembers());
    writeEndpoints(out, view.getVotingMembers());
  }

  private RaftGroupMembersView readView(DataInputStream in) throws IOException {
    return models
        .createRaftGroupMembersViewBuilder()
        .setLogIndex(in.readLong())
        .setMembers(readEndpoints(in))
        .setVotingMembers(readEndpoints(in))
        .build();
  }

  private void writeUpdate(DataOutputStream out, UpdateRaftGroupMembersOp update)
      throws IOException {
    writeEndpoints(out, update.getMembers());
    writeEndpoints(out, update.getVotingMembers());
    write(out, endpoints, update.getEndpoint());
    out.writeUTF(update.getMode().name());
  }

  private UpdateRaftGroupMembersOp readUpdate(DataInputStream in) throws IOException {
    return models
        .createUpdateRaftGroupMembersOpBuilder()
        .setMembers(readEndpoints(in))
        .setVotingMembers(readEndpoints(in))
        .setEndpoint(read(in, endpoints))
        .setMode(MembershipChangeMode.valueOf(in.readUTF()))
        .build();
  }

  private void writeEndpoints(DataOutputStream out, Collection<RaftEndpoint> members)
      throws IOException {
    out.writeInt(members.size());
    for (RaftEndpoint member : members) {
      write(out, endpoints, member);
    }
  }

  private List<RaftEndpoint> readEndpoints(DataInputStream in) throws IOException {
    List<RaftEndpoint> members = new ArrayList<>();
    for (int left = readCount(in); left > 0; left--) {
      members.add(read(in, endpoints));
    }
    return members;
  }

  private static <T> void write(DataOutputStream out, Serializer<T> serializer, T value)
      throws IOException {
    byte[] bytes = serializer.serialize(value);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static <T> T read(DataInputStream in, Serializer<T> serializer) throws IOException {
    return serializer.deserialize(in.readNBytes(readCount(in)));
  }

  private static int readCount(DataInputStream in) throws IOException {
    int count = in.readInt();
    if (count < 0 || count > in.available()) {
      throw new EOFException("a count of " + count + " with " + in.available() + " bytes left");
    }
    return count;
  }

  private interface Writer<T> {
    void write(DataOutputStream out, T value) throws IOException;
  }

  private interface Reader<T> {
    T read(DataInputStream in) throws IOException;
  }

  private record Streamed<T>(Writer<T> writer, Reader<T> reader) implements Serializer<T> {
    @Override
    public byte[] serialize(T value) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try {
        writer.write(new DataOutputStream(bytes), value);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return bytes.toByteArray();
    }

    @Override
    public T deserialize(byte[] bytes) {
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
      try {
        T value = reader.read(in);
        if (in.available() > 0) {
          throw new IOException(in.available() + " bytes are left over");
        }
        return value;
      } catch (IOException e) {
        throw new UncheckedIOException("these bytes are not from a BinaryRaftSerializer", e);
      }
    }
  }
}
