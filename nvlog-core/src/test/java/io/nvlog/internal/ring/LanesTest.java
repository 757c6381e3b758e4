package io.nvlog.internal.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.internal.medium.Host;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LanesTest {
  private final Lanes lanes = new Lanes(new Claims(null, 0, Host.system().scheduler()));

  @Test
  void threadGetsItsLaneBackOnceAnyThreadHasReleasedIt() throws InterruptedException {
    Lane own = lanes.acquire();
    assertThat(lanes.acquire()).isNotSameAs(own);
    Thread.ofPlatform().start(() -> lanes.release(own)).join();
    assertThat(lanes.acquire()).isSameAs(own);
  }

  @Test
  void lanesOfEndedThreadsAreUsedAgain() throws Exception {
    Set<Lane> seen = new HashSet<>();
    for (int i = 0; i < 300; i++) {
      Lane lane = takeOnThreadThatEnds();
      lanes.release(lane);
      seen.add(lane);
    }
    assertThat(seen).hasSizeLessThanOrEqualTo(64);
  }

  @Test
  void laneThatAnEndedThreadLeftOpenIsNotGivenOut() throws Exception {
    List<Lane> taken = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      taken.add(takeOnThreadThatEnds());
    }
    assertThat(taken).doesNotHaveDuplicates();
  }

  @Test
  void noLaneHasTwoOwnersWhileThreadsComeAndGo() throws Exception {
    Set<Lane> owned = ConcurrentHashMap.newKeySet();
    List<FutureTask<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      FutureTask<Void> task = new FutureTask<>(() -> takeInTurn(owned), null);
      (i % 4 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(task);
      tasks.add(task);
    }
    for (FutureTask<Void> task : tasks) {
      task.get();
    }
  }

  private void takeInTurn(Set<Lane> owned) {
    for (int turn = 0; turn < 50; turn++) {
      Lane lane = lanes.acquire();
      assertThat(owned.add(lane)).isTrue();
      Thread.yield();
      owned.remove(lane);
      lanes.release(lane);
    }
  }

  private Lane takeOnThreadThatEnds() throws Exception {
    FutureTask<Lane> task = new FutureTask<>(lanes::acquire);
    Thread.ofPlatform().start(task).join();
    return task.get();
  }
}
