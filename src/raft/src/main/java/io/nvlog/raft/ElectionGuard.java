package io.nvlog.raft;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.impl.RaftNodeImpl;
import io.microraft.impl.state.RaftState;

/**
 * Steps around a fault of MicroRaft 0.7 that can leave a group without a leader for good. MicroRaft
 * 0.9, which this library brings, does not have the fault, and there the guard never acts.
 *
 * <p>A follower that is asking for pre-votes, as every restarted node does, stops when it hears
 * from the leader of its own term. But it still counts itself as asking, and so never asks again in
 * that term. If the leader then dies, and that follower has the longest log, nobody can be elected.
 */
public final class ElectionGuard {
  private final RaftNodeImpl node;

  private ElectionGuard(RaftNodeImpl node) {
    this.node = node;
  }

  /**
   * Has a node ask again whenever it is stuck in that way, until it terminates. Any thread may call
   * this, once for each node; the checks run on the node's own.
   *
   * @throws IllegalArgumentException if the node is not from {@link RaftNode#newBuilder()}
   */
  public static void watch(RaftNode node) {
    if (!(node instanceof RaftNodeImpl built)) {
      throw new IllegalArgumentException("not a node from RaftNode.newBuilder(): " + node);
    }
    new ElectionGuard(built).checkLater();
  }

  private void checkLater() {
    long seconds = node.getConfig().getLeaderHeartbeatPeriodSecs();
    node.getExecutor().schedule(this::check, seconds, SECONDS);
  }

  private void check() {
    if (RaftNodeStatus.isTerminal(node.getStatus())) {
      return;
    }
    checkLater();
    RaftState state = node.state();
    if (state.preCandidateState() != null
        && state.leader() != null
        && node.isLeaderHeartbeatTimeoutElapsed()) {
      node.leader(null);
      node.runPreVote();
    }
  }
}
