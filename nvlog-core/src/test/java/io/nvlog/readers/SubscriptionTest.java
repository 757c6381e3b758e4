package io.nvlog.readers;

import static io.nvlog.readers.Reading.appendLarge;
import static io.nvlog.readers.Reading.await;
import static io.nvlog.readers.Reading.take;
import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Batch;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Subscription;
import io.nvlog.SubscriptionInfo;
import io.nvlog.Transaction;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.SubscriptionInvalidatedException;
import io.nvlog.error.TooLargeException;
import io.nvlog.testing.OnEachMedium;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubscriptionTest {
  @TempDir Path folder;

  @OnEachMedium
  void whatWasNotAcknowledgedComesAgainAfterACheckpointAndARestart(Medium medium) throws Exception {
    try (NvLog log = small(folder, medium).open();
        Subscription billing = log.subscribe("billing")) {
      appendLarge(log, 0, 6);
      assertThat(take(billing, 2)).isEqualTo(range(0, 2));
      billing.acknowledge();
      assertThat(take(billing, 2)).isEqualTo(range(2, 4));
      log.checkpoint(log.endLsn());
    }
    try (NvLog log = small(folder, medium).open();
        Subscription billing = log.subscribe("billing");
        Subscription late = log.subscribe("late")) {
      assertThat(replayedNumbers(log)).isEmpty();
      assertThat(take(billing, 4)).isEqualTo(range(2, 6));
      assertThat(late.position()).isEqualTo(log.checkpointLsn());
    }
  }

  @Test
  void aTransactionThatBeganBeforeTheAcknowledgedPositionStaysWhole() throws Exception {
    try (NvLog log = small(folder).open()) {
      try (Subscription billing = log.subscribe("billing");
          Transaction straddler = log.begin()) {
        straddler.append(numbered(100, 8));
        appendLarge(log, 0, 3);
        take(billing, 3);
        billing.acknowledge();
        straddler.append(numbered(101, 8));
        straddler.commit();
      }
      log.checkpoint(log.endLsn());
      try (Subscription billing = log.subscribe("billing")) {
        assertThat(take(billing, 1)).containsExactly(100, 101);
      }
    }
  }

  @Test
  void aCheckpointInsideABatchStartsASubscriptionWithTheWholeBatch() throws Exception {
    try (NvLog log = small(folder).open()) {
      Batch batch = log.batch();
      batch.add(numbered(0, 200));
      batch.add(numbered(1, 200));
      log.checkpoint(batch.commit());
      log.subscribe("billing").close();
      log.append(numbered(2, 8));
      log.checkpoint(log.endLsn());
      try (Subscription billing = log.subscribe("billing")) {
        billing.acknowledge();
        assertThat(take(billing, 2)).isEqualTo(range(0, 3));
      }
    }
  }

  @OnEachMedium
  void aFullRingNamesItsHolderAndIsFreedByAnAcknowledgement(Medium medium) throws Exception {
    try (NvLog log = small(folder, medium).open();
        Subscription billing = log.subscribe("billing")) {
      appendLarge(log, 0, 55);
      log.checkpoint(log.endLsn());
      assertThatThrownBy(() -> appendLarge(log, 55, 99))
          .isInstanceOf(LogFullException.class)
          .hasMessageContaining("the subscription \"billing\" holds the ring");
      take(billing, 40);
      billing.acknowledge();
      await("room", () -> log.freeBytes() > MIB / 2);
      assertThat(take(billing, 1)).containsExactly(40);
    }
  }

  @Test
  void aDeadSubscriptionPastTheCapIsInvalidatedAndWritersGoOn() throws Exception {
    NvLogBuilder builder = small(folder).maxSubscriptionLag(MIB / 2).fullTimeout(Reading.PATIENCE);
    try (NvLog log = builder.open();
        Subscription dead = log.subscribe("dead")) {
      appendLarge(log, 0, 20);
      log.checkpoint(log.endLsn());
      assertThat(log.statistics().subscriptions().getFirst().invalidated()).isFalse();
      appendLarge(log, 20, 75); // more than the ring holds, with no further checkpoint
      assertThatThrownBy(() -> take(dead, 1)).isInstanceOf(SubscriptionInvalidatedException.class);
      assertThatThrownBy(dead::acknowledge).hasMessageContaining("\"dead\"");
    }
    assertThat(NvLog.describe(ring(folder)).subscriptions().getFirst().invalidated()).isTrue();
    try (NvLog log = small(folder).open()) {
      assertThatThrownBy(() -> log.subscribe("dead"))
          .isInstanceOf(SubscriptionInvalidatedException.class);
      assertThat(log.dropSubscription("dead")).isTrue();
      try (Subscription again = log.subscribe("dead")) {
        assertThat(take(again, 1)).containsExactly(20);
      }
    }
  }

  @Test
  void anArchiveHoldsWhatTheRingCannotUntilTheSubscriptionIsDropped() throws Exception {
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).keepArchive(true).open()) {
      log.subscribe("slow").close();
      appendLarge(log, 0, 100);
      log.checkpoint(log.endLsn());
    }
    try (NvLog log = archiving(folder, Medium.PAGE_CACHE).keepArchive(false).open()) {
      log.checkpoint(log.endLsn(), new byte[1]);
      SubscriptionInfo info = log.statistics().subscriptions().getFirst();
      assertThat(info.lagBytes()).isEqualTo(log.endLsn() - info.position()).isGreaterThan(MIB);
      try (Subscription slow = log.subscribe("slow")) {
        assertThat(take(slow, 100)).isEqualTo(range(0, 100));
      }
      assertThat(log.dropSubscription("slow")).isTrue();
      assertThat(log.statistics().archiveBytes()).isZero();
      assertThat(log.dropSubscription("slow")).isFalse();
    }
  }

  @Test
  void readersThatAcknowledgeAtOnceEachFindTheirPositionStored() throws Exception {
    try (NvLog log = small(folder, Medium.FILE).open();
        var threads = Executors.newFixedThreadPool(4)) {
      appendLarge(log, 0, 20);
      List<Callable<Void>> readers = new ArrayList<>();
      for (String name : List.of("a", "b", "c", "d")) {
        readers.add(() -> acknowledgeEach(log, name, 20));
      }
      for (var reader : threads.invokeAll(readers)) {
        reader.get();
      }
    }
  }

  private static Void acknowledgeEach(NvLog log, String name, int count) throws Exception {
    try (Subscription subscription = log.subscribe(name)) {
      for (int i = 0; i < count; i++) {
        take(subscription, 1);
        subscription.acknowledge();
        assertThat(NvLog.describe(log.file()).subscriptions())
            .anyMatch(one -> one.name().equals(name) && one.position() == subscription.position());
      }
    }
    return null;
  }

  @Test
  void aNameHasOneReaderAtATime() throws Exception {
    try (NvLog log = small(folder).open()) {
      Subscription first = log.subscribe("billing");
      assertThatThrownBy(() -> log.subscribe("billing")).isInstanceOf(LogLockedException.class);
      assertThatThrownBy(() -> log.dropSubscription("billing"))
          .isInstanceOf(LogLockedException.class);
      first.close();
      try (Subscription second = log.subscribe("billing")) {
        first.close();
        assertThatThrownBy(first::acknowledge).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> log.subscribe("billing")).isInstanceOf(LogLockedException.class);
        log.append(numbered(0, 8));
        take(second, 1);
        log.close();
        assertThatThrownBy(second::acknowledge).isInstanceOf(LogClosedException.class);
      }
    }
  }

  @Test
  void namesAreAnyTextWithinTheLimits() throws Exception {
    Set<String> names = new TreeSet<>(List.of("../a b", "Zürich 東京", "100%s"));
    while (names.size() < 32) {
      names.add("%064d".formatted(names.size()));
    }
    try (NvLog log = small(folder).open()) {
      for (String bad : List.of("", " ", "a\nb", "\ud800", "é".repeat(33))) {
        assertThatThrownBy(() -> log.subscribe(bad)).isInstanceOf(IllegalArgumentException.class);
      }
      for (String name : names) {
        log.subscribe(name).close();
      }
      assertThatThrownBy(() -> log.subscribe("one more"))
          .isInstanceOf(TooLargeException.class)
          .hasMessageContaining("32 subscriptions");
    }
    NvLog.resize(ring(folder), 2 * MIB);
    assertThat(NvLog.describe(ring(folder)).subscriptions())
        .extracting(SubscriptionInfo::name)
        .containsExactlyElementsOf(names);
  }
}
