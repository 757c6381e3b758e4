package io.nvlog.raft;

import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.model.message.RaftMessage;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import io.nvlog.NvLog;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * A process of the cluster. Its state is a ledger of write ids, to which it adds for as long as it
 * leads. Arguments: its name, its log, the test's port, and a prefix for the ids.
 */
final class Node implements StateMachine, Transport {
  static final int LOG_CAPACITY = 1 << 20;
  private static final String NEW_TERM = "";
  private static final String PADDING = " ".repeat(1000);
  private static final int CHUNKS = 3;

  private final Wire wire;
  private final List<String> ledger = new ArrayList<>();
  private int snapshotsReceived;
  private boolean restoresSnapshot;
  private int auditLength = Integer.MAX_VALUE;

  private Node(Wire wire) {
    this.wire = wire;
  }

  public static void main(String[] args) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[2]))) {
      new Node(new Wire(socket)).run(new Models.Name(args[0]), Path.of(args[1]), args[3]);
    } catch (Exception e) {
      e.printStackTrace();
    }
    System.exit(1); // also when the test has gone, so that no node outlives it
  }

  private void run(RaftEndpoint self, Path file, String prefix) throws Exception {
    var log = NvLog.builder(file).capacity(LOG_CAPACITY).archiveTo(Path.of(file + ".archive"));
    var store = NvLogRaftStore.open(log, Models.SERIALIZER);
    RaftConfig config =
        RaftConfig.newBuilder()
            .setLeaderElectionTimeoutMillis(300)
            .setLeaderHeartbeatPeriodSecs(1)
            .setLeaderHeartbeatTimeoutSecs(2)
            .setCommitCountToTakeSnapshot(150)
            .setMaxPendingLogEntryCount(100)
            .build();
    var builder =
        RaftNode.newBuilder()
            .setGroupId("test")
            .setConfig(config)
            .setStore(store)
            .setTransport(this)
            .setStateMachine(this);
    var restored = store.restore();
    restored.ifPresentOrElse(
        builder::setRestoredState,
        () -> builder.setLocalEndpoint(self).setInitialGroupMembers(Models.MEMBERS));
    restoresSnapshot = restored.map(state -> state.getSnapshotEntry()).isPresent();
    RaftNode node = builder.build();
    node.start().join();
    Thread.ofVirtual().start(() -> writeWhileLeading(node, prefix));
    while (true) {
      switch (wire.receive()) {
        case Wire.Routed routed -> node.handle(routed.message());
        case Wire.Audit audit -> audit(audit.length());
        default -> throw new IllegalStateException("only a node sends that");
      }
    }
  }

  private void writeWhileLeading(RaftNode node, String prefix) {
    Semaphore inFlight = new Semaphore(24);
    try {
      for (long number = 0; ; number++) {
        while (!node.getLocalEndpoint().equals(node.getTerm().getLeaderEndpoint())) {
          Thread.sleep(10);
        }
        if (number % 3 == 0) {
          Thread.sleep(1); // or each snapshot could be out of date before a follower has all of it
        }
        inFlight.acquire();
        String id = prefix + number;
        node.<Integer>replicate(id + PADDING)
            .thenAccept(done -> wire.send(new Wire.Acknowledged(done.getResult(), id)))
            .whenComplete((_, _) -> inFlight.release());
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private synchronized void audit(int length) {
    auditLength = length;
    if (ledger.size() >= length) {
      auditLength = Integer.MAX_VALUE;
      wire.send(new Wire.Audited(new ArrayList<>(ledger), snapshotsReceived));
    }
  }

  @Override
  public synchronized Object runOperation(long commitIndex, Object operation) {
    if (!operation.equals(NEW_TERM)) {
      ledger.add(((String) operation).strip());
      audit(auditLength);
    }
    return ledger.size() - 1;
  }

  @Override
  public synchronized void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
    int idsPerChunk = Math.ceilDiv(ledger.size(), CHUNKS);
    for (int from = 0; from < ledger.size(); from += idsPerChunk) {
      int to = Math.min(from + idsPerChunk, ledger.size());
      chunks.accept(String.join(",", ledger.subList(from, to)));
    }
  }

  @Override
  public synchronized void installSnapshot(long commitIndex, List<Object> chunks) {
    snapshotsReceived += restoresSnapshot ? 0 : 1;
    restoresSnapshot = false;
    ledger.clear();
    chunks.forEach(chunk -> ledger.addAll(List.of(((String) chunk).split(","))));
    audit(auditLength);
  }

  @Override
  public Object getNewTermOperation() {
    return NEW_TERM;
  }

  @Override
  public void send(RaftEndpoint target, RaftMessage message) {
    wire.send(new Wire.Routed(target, message));
  }

  @Override
  public boolean isReachable(RaftEndpoint endpoint) {
    return true;
  }
}
