package io.nvlog.raft;

import static io.nvlog.raft.Models.MEMBERS;
import static io.nvlog.raft.Models.SERIALIZER;
import static io.nvlog.raft.Models.chunk;
import static io.nvlog.raft.Models.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.microraft.MembershipChangeMode;
import io.microraft.model.log.BaseLogEntry;
import io.microraft.persistence.RestoredRaftState;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.LogFullException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The store on real files. Each test starts with a node that has just started. */
class StoreTest {
  @TempDir Path folder;
  private NvLogBuilder log;
  private NvLogRaftStore store;

  @BeforeEach
  void start() throws IOException {
    log = small("raft.nvlog");
    store = NvLogRaftStore.open(log, SERIALIZER);
    assertThat(store.restore()).isEmpty();
    Models.start(store);
  }

  @AfterEach
  void close() throws IOException {
    store.close();
  }

  @Test
  void everyReopeningMatchesTheModel() throws IOException {
    SplittableRandom random = new SplittableRandom(2);
    ModelStore model = ModelStore.of(store.restore());
    for (int generation = 0; generation < 12; generation++) {
      new Workload(random, model, store).run(random.nextInt(100));
      List<String> expected = model.flushed();
      model = ModelStore.of(reopened().restore());
      assertThat(model.flushed()).isEqualTo(expected);
    }
    assertThat(NvLog.describe(folder.resolve("raft.nvlog")).checkpointLsn()).isGreaterThan(2 << 20);
  }

  @Test
  void aSnapshotFreesTheLogAndKeepsTheVoteAndTheLaterEntries() throws IOException {
    store.persistAndFlushTerm(Models.term(3, MEMBERS.get(1)));
    for (long index = 1; index < 40; index += 2) { // four times what the ring holds
      store.persistLogEntries(List.of(entry(index, 3, "x".repeat(200_000))));
      store.flush();
      store.persistLogEntries(List.of(entry(index + 1, 3, "later")));
      store.flush();
      store.persistSnapshotChunk(chunk(index, 0, 1, "state"));
      store.flush();
    }
    RestoredRaftState state = restored();
    assertThat(state.getTermPersistentState().getTerm()).isEqualTo(3);
    assertThat(state.getTermPersistentState().getVotedFor()).isEqualTo(MEMBERS.get(1));
    assertThat(state.getSnapshotEntry().getIndex()).isEqualTo(39);
    assertThat(state.getSnapshotEntry().getTerm()).isEqualTo(7);
    assertThat(state.getSnapshotEntry().getGroupMembersView().getLogIndex()).isEqualTo(38);
    assertThat(operations(state.getLogEntries())).containsExactly("later");
  }

  @Test
  void halvesOfASnapshotFromBeforeAndAfterARestartDoNotMakeAWhole() throws IOException {
    store.persistLogEntries(List.of(entry(1, 1, "one")));
    for (int number = 0; number < 2; number++) {
      store.persistSnapshotChunk(chunk(9, number, 2, "half"));
      store.flush();
      RestoredRaftState state = restored();
      assertThat(state.getSnapshotEntry()).isNull();
      assertThat(operations(state.getLogEntries())).containsExactly("one");
    }
  }

  @Test
  void aNodesOwnSnapshotReplacesReceivedChunksAndOutlivesTheirDeletion() throws IOException {
    store.persistSnapshotChunk(chunk(5, 1, 2, "received"));
    store.persistSnapshotChunk(chunk(5, 0, 2, "own 0"));
    store.persistSnapshotChunk(chunk(5, 1, 2, "own 1"));
    store.flush();
    store.deleteSnapshotChunks(5, 2);
    store.flush();
    assertThat(operations(Models.chunksOf(restored()))).containsExactly("own 0", "own 1");
  }

  @Test
  void anOlderSnapshotDoesNotFreeTheChunksOfANewerOne() throws IOException {
    store.persistSnapshotChunk(chunk(9, 0, 2, "first"));
    store.flush();
    store.persistSnapshotChunk(chunk(5, 0, 1, "older"));
    store.flush();
    store.persistSnapshotChunk(chunk(9, 1, 2, "second"));
    store.flush();
    assertThat(operations(Models.chunksOf(restored()))).containsExactly("first", "second");
  }

  @Test
  void aTruncationFromInsideTheSnapshotDropsOnlyTheEntriesAfterIt() throws IOException {
    store.persistLogEntries(List.of(entry(1, 1, "one"), entry(2, 1, "two"), entry(3, 1, "stale")));
    store.persistSnapshotChunk(chunk(2, 0, 1, "the leader's"));
    store.flush();
    store.truncateLogEntriesFrom(1);
    store.persistLogEntries(List.of(entry(3, 7, "three")));
    store.flush();
    RestoredRaftState state = restored();
    assertThat(operations(Models.chunksOf(state))).containsExactly("the leader's");
    assertThat(operations(state.getLogEntries())).containsExactly("three");
  }

  @Test
  void aCallThatFailsHalfwayChangesNothing() throws IOException {
    store.persistLogEntries(List.of(entry(1, 1, "one")));
    assertThatThrownBy(() -> store.persistLogEntries(List.of(entry(2, 1, "x"), entry(3, 1, 42))))
        .isInstanceOf(ClassCastException.class);
    store.persistLogEntries(List.of(entry(2, 1, "y".repeat(500_000))));
    store.flush();
    assertThatThrownBy(() -> store.persistLogEntries(List.of(entry(3, 1, "z".repeat(600_000)))))
        .isInstanceOf(LogFullException.class);
    store.persistLogEntries(List.of(entry(3, 1, "three")));
    store.flush();
    assertThat(operations(restored().getLogEntries()))
        .containsExactly("one", "y".repeat(500_000), "three");
  }

  @Test
  void withAnArchiveAChunkCanBeLargerThanTheRing() throws IOException {
    store.close();
    log = small("large.nvlog").archiveTo(folder.resolve("old")).fullTimeout(Duration.ofMinutes(5));
    Models.start(reopened());
    String state = "0123456789".repeat(300_000);
    store.persistSnapshotChunk(chunk(5, 0, 1, state));
    store.flush();
    assertThat(Models.chunksOf(restored()).getFirst().getOperation().equals(state)).isTrue();
  }

  @Test
  void aStoreThatIsOnlyNamedGetsAnArchive() throws IOException {
    Path file = folder.resolve("default.nvlog");
    try (NvLogRaftStore first = NvLogRaftStore.open(file, SERIALIZER)) {
      Models.start(first);
    }
    try (NvLogRaftStore second = NvLogRaftStore.open(file, SERIALIZER)) {
      assertThat(second.restore().orElseThrow().getTermPersistentState().getTerm()).isZero();
    }
    assertThat(NvLog.describe(file).archive()).contains(folder.resolve("default.nvlog.archive"));
  }

  @Test
  void aChangeOfMembershipComesBack() throws IOException {
    Object update =
        Models.FACTORY
            .createUpdateRaftGroupMembersOpBuilder()
            .setMembers(MEMBERS)
            .setVotingMembers(MEMBERS.subList(0, 2))
            .setEndpoint(MEMBERS.getLast())
            .setMode(MembershipChangeMode.ADD_LEARNER)
            .build();
    store.persistLogEntries(List.of(entry(1, 1, update)));
    store.flush();
    assertThat(restored().getLogEntries().getFirst().getOperation()).hasToString(update.toString());
  }

  @Test
  void callsThatWouldCorruptTheStateAreRefused() throws IOException {
    assertThatThrownBy(() -> store.persistLogEntries(List.of(entry(2, 1, "gap"))))
        .hasMessage("the next entry is 1, not 2");
    assertThatThrownBy(() -> store.truncateLogEntriesUntil(1))
        .hasMessageContaining("at least one chunk");
    assertThatThrownBy(() -> store.persistSnapshotChunk(chunk(5, 2, 2, "")))
        .hasMessageContaining("no chunk 2");
    assertThatThrownBy(() -> Models.start(reopened())).hasMessageContaining("call restore()");
    store.onRaftNodeTerminate();
    assertThatThrownBy(store::flush).hasMessageContaining("closed");
  }

  @Test
  void anotherApplicationsLogIsRefusedAndLeftAlone() throws IOException {
    try (NvLog other = small("other.nvlog").open()) {
      other.append(new byte[] {1, 2, 3, 4});
    }
    assertThatThrownBy(() -> NvLogRaftStore.open(small("other.nvlog"), SERIALIZER))
        .hasMessageContaining("is not a Raft store's");
    try (NvLog other = small("other.nvlog").open()) {
      assertThat(other.recoveryReport().committedTransactions()).isEqualTo(1);
    }
  }

  @Test
  void theSerializerRefusesBytesThatAreCutShortOrTooLong() {
    byte[] whole = SERIALIZER.snapshotChunkSerializer().serialize(chunk(5, 0, 1, "state"));
    for (int length = 0; length < whole.length + 2; length++) {
      byte[] bytes = Arrays.copyOf(whole, length);
      if (length != whole.length) {
        assertThatThrownBy(() -> SERIALIZER.snapshotChunkSerializer().deserialize(bytes))
            .isInstanceOf(UncheckedIOException.class);
      }
    }
  }

  private NvLogBuilder small(String name) {
    return NvLog.builder(folder.resolve(name)).capacity(1 << 20).fullTimeout(Duration.ZERO);
  }

  private NvLogRaftStore reopened() throws IOException {
    store.close();
    store = NvLogRaftStore.open(log, SERIALIZER);
    return store;
  }

  private RestoredRaftState restored() throws IOException {
    return reopened().restore().orElseThrow();
  }

  private static List<Object> operations(List<? extends BaseLogEntry> entries) {
    return entries.stream().map(BaseLogEntry::getOperation).toList();
  }
}
