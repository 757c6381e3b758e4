package io.nvlog.backup;

import static io.nvlog.backup.Backups.append;
import static io.nvlog.testing.Logs.number;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.Subscription;
import io.nvlog.internal.backup.BackupProgress;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.log.OutsideBackup;
import io.nvlog.internal.medium.Host;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step;
import io.nvlog.testing.Logs;
import io.nvlog.testing.LoopMount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups by a process that does not have the log open. */
class OutsideBackupTest {
  @TempDir Path home;
  @TempDir Path backup;
  @TempDir Path away;

  @Test
  void oneThatIsOvertakenStartsAgain() throws IOException {
    try (NvLog log = small(home).open()) {
      append(log, 0, 8, 100_000);
      AtomicBoolean overtaken = new AtomicBoolean();
      BackupProgress overtake =
          (done, _) -> {
            try {
              if (done > 0 && !overtaken.getAndSet(true)) {
                log.checkpoint(log.endLsn());
                append(log, 8, 16, 100_000);
              }
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      new OutsideBackup(Host.system(), ring(home), backup, overtake).take();
    }
    try (NvLog log = small(away).restoreFrom(backup).open()) {
      assertThat(replayedNumbers(log)).isEqualTo(range(8, 16));
    }
  }

  @Test
  void subscriptionsComeBackWithWhatTheyHadNotAcknowledged() throws Exception {
    List<Long> lsns;
    try (NvLog log = small(home).open();
        Subscription slow = log.subscribe("slow");
        Subscription quick = log.subscribe("quick")) {
      lsns = append(log, 0, 6, 100);
      slow.poll(Duration.ZERO, _ -> {});
      slow.acknowledge();
      for (int i = 0; i < 6; i++) {
        quick.poll(Duration.ZERO, _ -> {});
      }
      quick.acknowledge();
      log.checkpoint(lsns.get(3));
      new OutsideBackup(Host.system(), ring(home), backup, BackupProgress.NONE).take();
    }
    try (NvLog log = small(away).restoreFrom(backup, lsns.get(3)).open()) {
      append(log, 10, 11, 100);
      assertThat(delivered(log, "slow")).containsExactly(1, 2, 3, 10);
      assertThat(delivered(log, "quick")).containsExactly(10);
    }
  }

  private static List<Integer> delivered(NvLog log, String name) throws Exception {
    List<Integer> numbers = new ArrayList<>();
    try (Subscription subscription = log.subscribe(name)) {
      for (boolean more = true; more; ) {
        more = subscription.poll(Duration.ZERO, record -> numbers.add(number(record)));
      }
    }
    return numbers;
  }

  @ParameterizedTest
  @EnumSource(names = {"PAGE_CACHE", "PMEM"})
  void commitsBehindTheHoleOfAKilledWriterAreInTheBackup(Medium medium) throws IOException {
    Path ring = Path.of("/log");
    Path folder = Path.of("/backup");
    Image killed;
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      NvLog log =
          (medium == Medium.PMEM ? machine.withDax() : machine)
              .builder(ring)
              .capacity(Logs.MIB)
              .medium(medium)
              .open();
      append(log, 0, 40, 100);
      AtomicBoolean stalled = new AtomicBoolean();
      machine.hook(
          step -> {
            if (step.kind() == Step.Kind.STORE
                && step.isInside("NvLogImpl.append")
                && !stalled.getAndSet(true)) {
              machine.await(() -> false);
            }
            return Outcome.PROCEED;
          });
      machine.start(() -> append(log, -1, 0, 100));
      machine.await(stalled::get);
      append(log, 40, 42, 100);
      killed = machine.processCrash();
    }
    try (Machine machine = killed.boot(Threads.ON_DEMAND, 1)) {
      new OutsideBackup(machine.host(), ring, folder, BackupProgress.NONE).take();
      NvLog log = machine.builder(Path.of("/new")).restoreFrom(folder).open();
      assertThat(replayedNumbers(log)).isEqualTo(range(0, 42));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PAGE_CACHE", "EMULATED_PMEM"})
  void aPowerCutTakesNothingFromTheLogThatTheBackupHas(Medium medium) throws IOException {
    Path ring = Path.of("/log");
    Path folder = Path.of("/backup");
    Image image;
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      append(machine.builder(ring).capacity(Logs.MIB).medium(medium).open(), 0, 5, 100);
      image = machine.processCrash();
    }
    try (Machine machine = image.boot(Threads.ON_DEMAND, 1)) {
      new OutsideBackup(machine.host(), ring, folder, BackupProgress.NONE).take();
      image = machine.powerLoss(Landing.NOTHING);
    }
    try (Machine machine = image.boot(Threads.ON_DEMAND, 1)) {
      NvLog log = machine.builder(ring).medium(medium).open();
      append(log, 5, 6, 100);
      log.backupTo(folder);
      NvLog restored = machine.builder(Path.of("/new")).restoreFrom(folder).open();
      assertThat(replayedNumbers(restored)).isEqualTo(range(0, 6));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void norDoesARealOne(boolean readOnly) throws IOException {
    try (LoopMount disk = LoopMount.create(home, LoopMount.Type.EXT4)) {
      NvLogBuilder builder = small(disk.root()).flushInterval(Duration.ofHours(1));
      NvLog log = builder.open();
      append(log, 0, 5, 100);
      Path ring = ring(disk.root());
      if (readOnly) {
        ring = killedCopy(ring);
        try (NvLog killed = NvLog.builder(ring).openMode(OpenMode.READ_ONLY).open()) {
          killed.backupTo(backup);
        }
      } else {
        new OutsideBackup(Host.system(), ring, backup, BackupProgress.NONE).take();
      }
      disk.cutPower();
      assertThatIOException().isThrownBy(log::close);
      disk.remount();
      try (NvLog recovered = NvLog.builder(ring).open()) {
        assertThat(replayedNumbers(recovered)).isEqualTo(range(0, 5));
        recovered.backupTo(backup);
      }
    }
  }

  /** Returns a copy of a ring whose header is on the disk, and whose frames are in the cache. */
  private static Path killedCopy(Path ring) throws IOException {
    byte[] bytes = Files.readAllBytes(ring);
    byte[] header = Arrays.copyOf(bytes, SuperblockLayout.HEADER_LENGTH);
    Path copy = ring.resolveSibling("killed");
    Files.write(copy, Arrays.copyOf(header, bytes.length), CREATE_NEW, SYNC);
    return Files.write(copy, bytes, WRITE);
  }
}
