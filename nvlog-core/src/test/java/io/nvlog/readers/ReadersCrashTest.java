package io.nvlog.readers;

import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.replayedNumbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Durability;
import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Subscription;
import io.nvlog.SubscriptionInfo;
import io.nvlog.Transaction;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.log.FollowerImpl;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cuts the power while a log is written, acknowledged, trimmed and followed. */
class ReadersCrashTest {
  private static final Path RING = Path.of("/logs/ring");
  private static final Path ARCHIVE = Path.of("/archive");
  private static final int TRANSACTIONS = 45;
  private static final int RECORDS = 3;
  private static final Duration MOMENT = Duration.ofMillis(2);

  enum Keeping {
    RING,
    ARCHIVE,
    TRIMMED
  }

  private final Set<Long> committed = new TreeSet<>();
  private final Set<Long> followed = new TreeSet<>();
  private long acknowledged;
  private long delivered;
  private int writers = 2;
  private int images;

  private static NvLogBuilder builder(Machine machine, Medium medium, Keeping keeping) {
    NvLogBuilder builder = machine.builder(RING).capacity(MIB).medium(medium).flushInterval(MOMENT);
    return switch (keeping) {
      case RING -> builder;
      case ARCHIVE -> builder.archiveTo(ARCHIVE).archiveWatermark(0.1);
      case TRIMMED ->
          builder
              .archiveTo(ARCHIVE)
              .archiveWatermark(0.1)
              .keepArchive(true)
              .maxArchiveSize(1 << 17);
    };
  }

  @ParameterizedTest
  @CsvSource({
    "FILE, RING",
    "FILE, TRIMMED",
    "PMEM, ARCHIVE",
    "PMEM, TRIMMED",
    "PAGE_CACHE, RING",
    "PAGE_CACHE, TRIMMED"
  })
  void nothingThatAReaderNeedsOrHasSeenIsLost(Medium medium, Keeping keeping) {
    Machine.reproducibly(() -> run(medium, keeping, Long.getLong("nvlog.seed", 1)));
  }

  private void run(Medium medium, Keeping keeping, long seed) throws IOException {
    var random = new SplittableRandom(seed);
    try (Machine machine = Machine.create(Threads.SEEDED, seed).withDax()) {
      NvLog log = builder(machine, medium, keeping).open();
      Subscription billing = log.subscribe("billing");
      acknowledged = billing.position();
      delivered = acknowledged;
      machine.hook(
          step -> {
            if (step.kind() == Step.Kind.DELETE || random.nextInt(30) == 0) {
              try (Machine next = machine.powerLoss().boot(Threads.ON_DEMAND, seed)) {
                check(builder(next, medium, keeping).open());
              }
            }
            return Outcome.PROCEED;
          });
      machine.runAll(
          () -> write(machine, log, random.split()),
          () -> write(machine, log, random.split()),
          () -> consume(machine, billing, random.split()),
          () -> follow(machine));
      assertThat(images).isGreaterThan(30);
      assertThat(followed).hasSizeGreaterThan(TRANSACTIONS / 2);
      assertThat(log.positionAt(Instant.MIN)).as("what was freed").isGreaterThan(MIB / 2);
    }
  }

  private void write(Machine machine, NvLog log, SplittableRandom random) throws IOException {
    for (int i = 0; i < TRANSACTIONS; i++) {
      try (Transaction transaction = log.begin()) {
        for (int record = 0; record < RECORDS; record++) {
          transaction.append(numbered(record, 4 + random.nextInt(10_000)));
          machine.sleep(random.nextInt(500_000));
        }
        committed.add(transaction.commit());
      }
      if (random.nextInt(5) == 0) {
        log.checkpoint(log.endLsn());
      }
    }
    writers--;
  }

  private void consume(Machine machine, Subscription billing, SplittableRandom random)
      throws Exception {
    while (billing.poll(MOMENT, _ -> {}) || writers > 0) {
      if (random.nextInt(4) == 0) {
        delivered = billing.position();
        billing.acknowledge();
        acknowledged = delivered;
        machine.sleep(random.nextInt(4_000_000));
      }
    }
  }

  private void follow(Machine machine) throws Exception {
    for (long position = 0; writers > 0; ) {
      try (LogTail follower = FollowerImpl.open(machine.host(), RING, position)) {
        while (writers > 0) {
          follower.poll(MOMENT, record -> followed.add(record.commitLsn()));
        }
      } catch (LogTruncatedException e) {
        position = e.firstLsn();
      }
    }
  }

  private void check(NvLog log) throws IOException {
    images++;
    SubscriptionInfo billing = log.statistics().subscriptions().getFirst();
    assertThat(billing.position()).isIn(acknowledged, delivered);
    assertThat(billing.invalidated()).isFalse();
    long oldest = log.positionAt(Instant.MIN);
    assertThat(oldest).isLessThanOrEqualTo(Math.min(billing.position(), log.checkpointLsn()));

    NavigableMap<Long, Integer> records = new TreeMap<>();
    log.replay(oldest, record -> records.merge(record.commitLsn(), 1, Integer::sum));
    assertThat(records.values()).allMatch(count -> count == RECORDS);
    // The page cache may lose the newest commits, but none below an acknowledged position.
    long certainLsn =
        log.durability() == Durability.POWER_LOSS
            ? Long.MAX_VALUE
            : Math.max(billing.position(), records.isEmpty() ? 0 : records.lastKey());
    assertThat(
            Stream.concat(committed.stream(), followed.stream())
                .filter(lsn -> lsn >= oldest && lsn < certainLsn && !records.containsKey(lsn)))
        .isEmpty();
  }

  @Test
  void whatAFollowerShowsDuringTheWritersSyncSurvivesAPowerCut() throws Exception {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      NvLog log = builder(machine, Medium.FILE, Keeping.RING).open();
      LogTail follower = FollowerImpl.open(machine.host(), RING, 0);
      Thread writer = Thread.currentThread();
      machine.hook(
          step -> {
            if (step.kind() == Step.Kind.SYNC
                && step.offset() >= SuperblockLayout.HEADER_LENGTH
                && Thread.currentThread().equals(writer)) {
              assertThat(follower.poll(Duration.ofSeconds(1), _ -> images++)).isTrue();
              try (Machine next = machine.powerLoss(Landing.NOTHING).boot(Threads.ON_DEMAND, 1)) {
                assertThat(replayedNumbers(next.builder(RING).open())).hasSize(images);
              }
            }
            return Outcome.PROCEED;
          });
      Reading.appendLarge(log, 0, 1);
      assertThat(images).isEqualTo(1);
    }
  }

  @Test
  void anArchiveIsAddedWhereverThePowerIsCut() throws Exception {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      try (NvLog log = builder(machine, Medium.FILE, Keeping.RING).open()) {
        Reading.appendLarge(log, 0, 2);
        log.checkpoint(log.endLsn());
        Reading.appendLarge(log, 2, 4);
      }
      machine.hook(
          _ -> {
            images++;
            try (Machine next = machine.powerLoss().boot(Threads.ON_DEMAND, 1)) {
              NvLog log = builder(next, Medium.FILE, Keeping.TRIMMED).open();
              log.archiveNow();
              assertThat(replayedNumbers(log)).containsExactly(2, 3);
            }
            return Outcome.PROCEED;
          });
      builder(machine, Medium.FILE, Keeping.TRIMMED).open().close();
      assertThat(images).isGreaterThan(10);
    }
  }
}
