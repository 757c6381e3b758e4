package io.nvlog.raft;

import static io.nvlog.raft.Models.MEMBERS;
import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import io.microraft.RaftEndpoint;
import io.nvlog.NvLog;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
  private static final int ROUNDS = Integer.getInteger("raft.rounds", 1);

  @TempDir Path folder;

  @Test
  void killingTheLeaderAndThenEveryNodeLosesNoAcknowledgedWrite() throws Exception {
    try (Cluster cluster = new Cluster(folder)) {
      cluster.start(MEMBERS);
      for (int round = 0; round < ROUNDS; round++) {
        cluster.awaitWrites(400);
        RaftEndpoint leader = cluster.leader();
        cluster.kill(List.of(leader));
        cluster.awaitWrites(500); // several snapshots, so that the log cannot bring it up to date
        cluster.start(List.of(leader));
        assertThat(audit(cluster, leader).snapshotsReceived()).isPositive();

        cluster.awaitWrites(300);
        cluster.kill(MEMBERS);
        cluster.start(MEMBERS);
        cluster.awaitWrites(50);
        for (RaftEndpoint member : MEMBERS) {
          audit(cluster, member);
        }
      }
      assertThat(MEMBERS)
          .as("snapshots have freed more than a whole ring")
          .anySatisfy(
              member ->
                  assertThat(NvLog.describe(cluster.logOf(member)).checkpointLsn())
                      .isGreaterThan(Node.LOG_CAPACITY));
    }
  }

  /** With one node always down, each write needs the node that was restarted last. */
  @Test
  void nodesThatAreKilledInTurnAndAtRandomMakeProgressEachTime() throws Exception {
    SplittableRandom random = new SplittableRandom(Long.getLong("raft.seed", 1));
    try (Cluster cluster = new Cluster(folder)) {
      cluster.start(MEMBERS.subList(1, 3));
      cluster.awaitWrites(200); // past the first snapshot
      int down = 0;
      for (int restart = 0; restart < 3 * ROUNDS; restart++) {
        int next = (down + random.nextInt(1, 3)) % 3;
        cluster.kill(List.of(MEMBERS.get(next)));
        cluster.start(List.of(MEMBERS.get(down)));
        cluster.awaitWrites(random.nextInt(50, 400)); // more than are ever in flight
        audit(cluster, MEMBERS.get(down));
        down = next;
      }
    }
  }

  /** MicroRaft 0.7 never elects a leader here, unless it has an {@link ElectionGuard}. */
  @Test
  void aRestartedFollowerThatAloneHasTheNewestWritesTakesOver() throws Exception {
    try (Cluster cluster = new Cluster(folder)) {
      cluster.start(MEMBERS);
      cluster.awaitWrites(10);
      RaftEndpoint leader = cluster.leader();
      List<RaftEndpoint> followers = MEMBERS.stream().filter(not(leader::equals)).toList();
      RaftEndpoint heir = followers.getFirst();
      RaftEndpoint laggard = followers.getLast();

      cluster.kill(List.of(heir));
      cluster.start(List.of(heir));
      audit(cluster, heir);
      cluster.kill(List.of(laggard));
      cluster.awaitWrites(50); // more than are ever in flight
      cluster.kill(List.of(leader));
      cluster.start(List.of(laggard));

      cluster.awaitWrites(10);
      audit(cluster, laggard);
    }
  }

  private static Wire.Audited audit(Cluster cluster, RaftEndpoint member) throws Exception {
    List<Wire.Acknowledged> writes = cluster.acknowledged();
    Wire.Audited ledger = cluster.audit(member);
    assertThat(
            writes.stream().filter(write -> !ledger.ids().get(write.position()).equals(write.id())))
        .as("acknowledged writes that %s lacks", member)
        .isEmpty();
    assertThat(ledger.ids()).doesNotHaveDuplicates();
    return ledger;
  }
}
