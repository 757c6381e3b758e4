package io.nvlog.raft;

import static io.nvlog.raft.Models.MEMBERS;
import static io.nvlog.raft.Models.SERIALIZER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.PreVoteRequest;
import io.microraft.model.message.RaftMessage;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.LogLockedException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Stopping real nodes and starting them again, within this JVM. */
class RestartTest {
  private static final int CHANGES = Integer.getInteger("raft.restarts", 150) * 2;
  private static final long SEED = Long.getLong("raft.seed", 1);

  @TempDir Path folder;
  private final BlockingQueue<RaftMessage> answers = new LinkedBlockingQueue<>();

  @Test
  void anyTwoNodesMakeProgressAfterEveryRestart() throws IOException {
    SplittableRandom random = new SplittableRandom(SEED);
    try (SimulatedGroup group = new SimulatedGroup(SEED)) {
      for (int change = 0; change < CHANGES; change++) {
        RaftEndpoint member = MEMBERS.get(random.nextInt(MEMBERS.size()));
        if (!group.isUp(member)) {
          group.start(member);
        } else if (group.countUp() > 1) {
          group.crash(member);
        } else {
          group.crash(member);
          group.start(member);
        }
        String situation = "after change %d of seed %d".formatted(change, SEED);
        if (group.countUp() > 1) {
          group.awaitWrites(random.nextBoolean() ? 1 : random.nextInt(1, 50), situation);
          if (random.nextInt(4) == 0) {
            group.awaitAllCaughtUp(situation);
          }
        }
      }
      assertThat(group.startsFromSnapshots).isGreaterThan(CHANGES / 4);
      assertThat(group.snapshotsReceived).isGreaterThan(CHANGES / 20);
    }
  }

  /** MicroRaft 0.7 refuses this request, for good, if the follower has entries after it. */
  @Test
  void aRestartedFollowerTakesAnAppendThatFollowsOnFromItsSnapshot() throws Exception {
    try (NvLogRaftStore store = open()) {
      Models.start(store);
      store.persistAndFlushTerm(Models.term(7, null));
      store.persistSnapshotChunk(Models.chunk(5, 0, 1, "state"));
      store.flush();
      store.persistLogEntries(List.of(Models.entry(6, 7, "never committed")));
      store.flush();
    }
    try (NvLogRaftStore store = open()) {
      RaftNode node = node(store);
      node.start().join();
      node.handle(append(8, 5, 7, "committed"));
      assertThat(answers.poll(1, MINUTES)).isInstanceOf(AppendEntriesSuccessResponse.class);
      node.terminate().join();
    }
    try (NvLogRaftStore store = open()) {
      assertThat(store.restore().orElseThrow().getLogEntries())
          .singleElement()
          .satisfies(entry -> assertThat(entry.getOperation()).isEqualTo("committed"));
    }
  }

  @Test
  void terminatingAStartedNodeClosesItsStore() throws Exception {
    for (int life = 0; life < 5; life++) {
      RaftNode node = node(open());
      ElectionGuard.watch(node);
      node.start().join();
      node.terminate();
      node.terminate().join(); // the second caller waits as well
    }
    assertThat(NvLog.describe(folder.resolve("node")).closedCleanly()).isTrue();
  }

  @Test
  @Timeout(120)
  void aNodeWhoseStoreIsFullStopsWithoutAnsweringAndClosesIt() throws Exception {
    RaftNode node = node(open());
    node.start().join();
    node.handle(append(1, 0, 0, "x".repeat(2 << 20)));
    while (!RaftNodeStatus.isTerminal(node.getStatus())) {
      assertThat(answers.poll(10, MILLISECONDS)).isNull();
    }
    node.terminate().join();
    assertThat(answers).isEmpty();
    open().close();
  }

  @Test
  void theStoreOfANodeThatNeverStartedIsTheCallersToClose() throws Exception {
    try (NvLogRaftStore store = open()) {
      node(store).terminate().join();
      assertThatThrownBy(this::open).isInstanceOf(LogLockedException.class);
    }
    open().close();
  }

  private NvLogRaftStore open() throws IOException {
    NvLogBuilder log = NvLog.builder(folder.resolve("node")).capacity(1 << 20);
    return NvLogRaftStore.open(log.fullTimeout(Duration.ZERO), SERIALIZER);
  }

  private static RaftMessage append(int term, long previousIndex, int previousTerm, String text) {
    return Models.FACTORY
        .createAppendEntriesRequestBuilder()
        .setGroupId("test")
        .setSender(MEMBERS.get(1))
        .setTerm(term)
        .setPreviousLogIndex(previousIndex)
        .setPreviousLogTerm(previousTerm)
        .setCommitIndex(previousIndex)
        .setLogEntries(List.of(Models.entry(previousIndex + 1, term, text)))
        .build();
  }

  private RaftNode node(NvLogRaftStore store) throws IOException {
    Idle parts = new Idle();
    var builder =
        RaftNode.newBuilder()
            .setGroupId("test")
            .setStore(store)
            .setTransport(parts)
            .setStateMachine(parts);
    store
        .restore()
        .ifPresentOrElse(
            builder::setRestoredState,
            () -> builder.setLocalEndpoint(MEMBERS.getFirst()).setInitialGroupMembers(MEMBERS));
    return builder.build();
  }

  /** Keeps the node's answers, and has no state. */
  private final class Idle implements Transport, StateMachine {
    @Override
    public void send(RaftEndpoint target, RaftMessage message) {
      if (!(message instanceof PreVoteRequest)) {
        answers.add(message);
      }
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
      return true;
    }

    @Override
    public Object runOperation(long commitIndex, Object operation) {
      return operation;
    }

    @Override
    public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
      chunks.accept("");
    }

    @Override
    public void installSnapshot(long commitIndex, List<Object> chunks) {}

    @Override
    public Object getNewTermOperation() {
      return "";
    }
  }
}
