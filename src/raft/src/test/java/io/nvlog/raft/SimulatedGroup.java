package io.nvlog.raft;

import static io.nvlog.raft.Models.MEMBERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.executor.RaftNodeExecutor;
import io.microraft.model.message.RaftMessage;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Three real nodes on one thread, each with its store on a simulated machine. The network and the
 * clock are simulated too, so an election takes no time, and a seed decides what happens.
 */
final class SimulatedGroup implements AutoCloseable {
  private static final Path RING = Path.of("/sim/raft.nvlog");
  private static final long PATIENCE_MILLIS = 120_000;
  private static final String NEW_TERM = "";
  private static final RaftConfig CONFIG =
      RaftConfig.newBuilder()
          .setCommitCountToTakeSnapshot(20)
          .setMaxPendingLogEntryCount(20)
          .setAppendEntriesRequestBatchSize(5)
          .build();

  private final Random random;
  private final Map<RaftEndpoint, Member> running = new LinkedHashMap<>();
  private final Map<RaftEndpoint, Image> disks = new HashMap<>();
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::order));

  /** The state after each commit index, which every node that reaches it has to agree on. */
  private final Map<Long, String> history = new HashMap<>();

  private long millis;
  private long order;
  int acknowledged;
  int snapshotsReceived;
  int startsFromSnapshots;

  private record Event(long millis, long order, Member owner, Runnable task) {}

  SimulatedGroup(long seed) throws IOException {
    random = new Random(seed);
    for (RaftEndpoint name : MEMBERS) {
      try (Machine empty = Machine.create(Threads.ON_DEMAND, seed)) {
        disks.put(name, empty.powerLoss());
      }
      start(name);
    }
  }

  boolean isUp(RaftEndpoint name) {
    return running.containsKey(name);
  }

  int countUp() {
    return running.size();
  }

  void start(RaftEndpoint name) throws IOException {
    running.put(name, new Member(name));
  }

  /** Cuts a node's power, within one of its next few calls to its store if it makes any soon. */
  void crash(RaftEndpoint name) {
    Member member = running.get(name);
    member.stepsLeft = random.nextInt(12);
    long deadline = millis + random.nextInt(100);
    run(() -> member.dead || millis >= deadline);
    member.die();
    running.remove(name).machine.close();
  }

  void awaitWrites(int count, String situation) {
    int target = acknowledged + count;
    run(() -> acknowledged >= target);
    assertThat(acknowledged).as("writes, " + situation).isGreaterThanOrEqualTo(target);
  }

  /** Waits until every running node has applied all that anyone had so far. */
  void awaitAllCaughtUp(String situation) {
    long newest = history.keySet().stream().max(Long::compare).orElse(0L);
    BooleanSupplier done = () -> running.values().stream().allMatch(one -> one.applied >= newest);
    run(done);
    assertThat(done.getAsBoolean()).as("all caught up, " + situation).isTrue();
  }

  private void run(BooleanSupplier done) {
    long deadline = millis + PATIENCE_MILLIS;
    while (!done.getAsBoolean() && millis < deadline) {
      Event event = events.remove();
      millis = event.millis();
      Member owner = event.owner();
      if (!owner.dead) {
        event.task().run();
        assertThat(owner.node.getStatus()).isNotEqualTo(RaftNodeStatus.TERMINATED);
        assertThat(owner.disagreement).as("a state that differs from another node's").isNull();
      }
    }
  }

  @Override
  public void close() {
    running.values().forEach(member -> member.machine.close());
  }

  /** One life of a node. Its state is a hash of all its operations, in two halves. */
  private final class Member implements RaftNodeExecutor, Transport, StateMachine {
    private final RaftEndpoint name;
    private final Machine machine;
    private final RaftNode node;
    private int stepsLeft = -1;
    private boolean dead;
    private boolean restoresSnapshot;
    private long applied;
    private String state = "0".repeat(16);
    private String disagreement;

    Member(RaftEndpoint name) throws IOException {
      this.name = name;
      machine = disks.get(name).boot(Threads.ON_DEMAND, random.nextLong());
      var store = NvLogRaftStore.open(machine.builder(RING).capacity(1 << 20), Models.SERIALIZER);
      InstantSource time = () -> Instant.ofEpochMilli(millis);
      Clock clock = time.withZone(ZoneOffset.UTC);
      var builder =
          RaftNode.newBuilder()
              .setGroupId("test")
              .setConfig(CONFIG)
              .setStore(store)
              .setExecutor(this)
              .setTransport(this)
              .setStateMachine(this)
              .setClock(clock)
              .setRandom(new Random(random.nextLong()));
      var restored = store.restore();
      restored.ifPresentOrElse(
          builder::setRestoredState,
          () -> builder.setLocalEndpoint(name).setInitialGroupMembers(MEMBERS));
      restoresSnapshot = restored.map(found -> found.getSnapshotEntry()).isPresent();
      startsFromSnapshots += restoresSnapshot ? 1 : 0;
      machine.hook(
          _ -> {
            if (stepsLeft-- == 0) {
              die(); // the call goes on, but nothing more that it does is seen
            }
            return Outcome.PROCEED;
          });
      node = builder.build();
      node.start();
      writeLater();
    }

    void die() {
      if (!dead) {
        dead = true;
        disks.put(name, random.nextBoolean() ? machine.powerLoss() : machine.processCrash());
      }
    }

    private void writeLater() {
      after(
          random.nextInt(1, 20),
          () -> {
            if (name.equals(node.getTerm().getLeaderEndpoint())) {
              node.replicate("write " + order).thenRun(() -> acknowledged += dead ? 0 : 1);
            }
            writeLater();
          });
    }

    private void after(long delayMillis, Runnable task) {
      events.add(new Event(millis + delayMillis, order++, this, task));
    }

    @Override
    public void execute(Runnable task) {
      after(0, task);
    }

    @Override
    public void submit(Runnable task) {
      after(0, task);
    }

    @Override
    public void schedule(Runnable task, long delay, TimeUnit unit) {
      after(unit.toMillis(delay), task);
    }

    @Override
    public void send(RaftEndpoint target, RaftMessage message) {
      Member receiver = running.get(target);
      if (!dead && receiver != null) {
        receiver.after(random.nextInt(1, 5), () -> receiver.node.handle(message));
      }
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
      return true;
    }

    @Override
    public Object runOperation(long commitIndex, Object operation) {
      long hash = Long.parseUnsignedLong(state, 16) * 1_000_003 + operation.hashCode();
      reach(commitIndex, "%016x".formatted(hash));
      return state;
    }

    @Override
    public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
      chunks.accept(state.substring(0, 8));
      chunks.accept(state.substring(8));
    }

    @Override
    public void installSnapshot(long commitIndex, List<Object> chunks) {
      snapshotsReceived += restoresSnapshot ? 0 : 1;
      restoresSnapshot = false;
      reach(commitIndex, (String) chunks.getFirst() + chunks.getLast());
    }

    private void reach(long commitIndex, String next) {
      applied = commitIndex;
      state = next;
      if (!dead && !history.computeIfAbsent(commitIndex, _ -> next).equals(next)) {
        disagreement = name + " at " + commitIndex;
      }
    }

    @Override
    public Object getNewTermOperation() {
      return NEW_TERM;
    }
  }
}
