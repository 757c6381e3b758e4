package io.nvlog.backup;

import static io.nvlog.backup.Backups.append;
import static io.nvlog.testing.Logs.MIB;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.PositionDiscardedException;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Backups and restores on the simulated machine: crashed and failed at each step, and in time. */
class BackupCrashTest {
  private static final Path RING = Path.of("/home/log");
  private static final Path BACKUP = Path.of("/backup");
  private static final Path RESTORED = Path.of("/away/log");
  private static final Path ARCHIVE = Path.of("/away-archive");

  /** Where a restore puts the history. */
  enum Place {
    RING,
    ARCHIVE,
    DEVICE;

    Machine machine() {
      Machine machine = Machine.create(Threads.ON_DEMAND, 1);
      return this == DEVICE ? machine.withDevice(RESTORED, 2 * MIB) : machine;
    }

    NvLogBuilder builder(Machine machine) {
      NvLogBuilder builder = machine.builder(RESTORED).capacity(MIB);
      return this == ARCHIVE ? builder.archiveTo(BackupCrashTest.ARCHIVE) : builder;
    }
  }

  private static NvLog open(Machine machine) throws IOException {
    return machine.builder(RING).capacity(MIB).open();
  }

  private static List<Integer> restored(Machine machine) throws IOException {
    try (NvLog log = machine.builder(RESTORED).restoreFrom(BACKUP).open()) {
      return replayedNumbers(log);
    } finally {
      machine.host().disk().delete(RESTORED);
    }
  }

  /** Collects what a kill and two power cuts would leave before each step from now on. */
  private static List<Image> crashes(Machine machine, Predicate<Step> which) {
    List<Image> images = new ArrayList<>();
    machine.hook(
        step -> {
          if (which.test(step)) {
            images.add(machine.processCrash());
            images.add(machine.powerLoss(Landing.SOME_WRITES));
            images.add(machine.powerLoss());
          }
          return Outcome.PROCEED;
        });
    return images;
  }

  @ParameterizedTest
  @EnumSource(names = {"FILE", "PAGE_CACHE", "PMEM"})
  void aCrashInASecondBackupLeavesTheFirstOrTheSecond(Medium medium) throws IOException {
    List<Image> images;
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
      NvLog log =
          (medium == Medium.PMEM ? machine.withDax() : machine)
              .builder(RING)
              .capacity(MIB)
              .medium(medium)
              .open();
      append(log, 0, 5, 300);
      log.backupTo(BACKUP);
      append(log, 5, 10, 300);
      images = crashes(machine, step -> step.file().startsWith(BACKUP));
      log.backupTo(BACKUP);
      try (Machine next = machine.powerLoss(Landing.NOTHING).boot(Threads.ON_DEMAND, 1)) {
        assertThat(restored(next)).isEqualTo(range(0, 10));
      }
    }
    assertThat(images).hasSizeGreaterThan(30);
    for (Image image : images) {
      try (Machine next = image.boot(Threads.ON_DEMAND, 1)) {
        assertThat(restored(next)).isIn(range(0, 5), range(0, 10));
        NvLog log = open(next);
        append(log, 10, 11, 300);
        log.backupTo(BACKUP);
        assertThat(restored(next)).isEqualTo(range(0, 11));
      }
    }
  }

  @Test
  void aCrashInTheFirstBackupLeavesOneThatIsWholeOrRefused() throws IOException {
    List<Image> images;
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 2)) {
      NvLog log = open(machine);
      append(log, 0, 5, 300);
      images = crashes(machine, step -> step.file().startsWith(BACKUP));
      log.backupTo(BACKUP);
    }
    for (Image image : images) {
      try (Machine next = image.boot(Threads.ON_DEMAND, 1)) {
        try {
          assertThat(restored(next)).isEqualTo(range(0, 5));
        } catch (LogDamagedException | NoSuchFileException e) {
          assertThat(e).hasMessageFindingMatch("has not finished|there is no backup");
        }
        open(next).backupTo(BACKUP);
        assertThat(restored(next)).isEqualTo(range(0, 5));
      }
    }
  }

  /** Makes one step fail, and counts down to it. */
  private static AtomicInteger failAt(Machine machine, int index, Predicate<Step> which) {
    AtomicInteger left = new AtomicInteger(index);
    machine.hook(
        step ->
            step.kind().canFail() && which.test(step) && left.getAndDecrement() == 0
                ? Outcome.FAIL
                : Outcome.PROCEED);
    return left;
  }

  @Test
  void aFailureAtAnyStepLeavesTheEarlierBackupGoodAndTheLogRunning() throws IOException {
    for (int index = 0; ; index++) {
      try (Machine machine = Machine.create(Threads.ON_DEMAND, 3)) {
        NvLog log = open(machine);
        append(log, 0, 5, 300);
        log.backupTo(BACKUP);
        List<Path> files = machine.host().disk().list(BACKUP);
        append(log, 5, 10, 300);
        AtomicInteger left = failAt(machine, index, step -> step.file().startsWith(BACKUP));
        try {
          log.backupTo(BACKUP);
          assertThat(left).hasNonNegativeValue();
          assertThat(index).isGreaterThan(10);
          return;
        } catch (IOException e) {
          if (!restored(machine).equals(range(0, 10))) {
            assertThat(restored(machine)).isEqualTo(range(0, 5));
            assertThat(machine.host().disk().list(BACKUP)).hasSameElementsAs(files);
          }
        }
        log.backupTo(BACKUP);
        assertThat(restored(machine)).isEqualTo(range(0, 10));
      }
    }
  }

  private static Machine backedUp(Place place) throws IOException {
    Machine machine = place.machine();
    try (NvLog log = open(machine)) {
      append(log, 0, 5, 300);
      log.backupTo(BACKUP);
    }
    return machine;
  }

  @ParameterizedTest
  @EnumSource
  void aCrashInARestoreLeavesTheWholeLogOrNone(Place place) throws IOException {
    List<Image> images;
    try (Machine machine = backedUp(place)) {
      AtomicInteger writes = new AtomicInteger();
      images =
          crashes(machine, step -> step.kind() != Step.Kind.WRITE || writes.getAndIncrement() < 6);
      NvLog log = place.builder(machine).restoreFrom(BACKUP).open();
      append(log, 5, 6, 300);
    }
    for (Image image : images) {
      try (Machine next = image.boot(Threads.ON_DEMAND, 1)) {
        NvLog log;
        try {
          log = place.builder(next).openMode(OpenMode.OPEN_ONLY).open();
        } catch (NoSuchFileException e) {
          log = place.builder(next).restoreFrom(BACKUP).open();
        }
        assertThat(replayedNumbers(log)).isIn(range(0, 5), range(0, 6));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RING", "ARCHIVE"})
  void aFailureAtAnyStepOfARestoreLeavesNothing(Place place) throws IOException {
    for (int index = 0; ; index++) {
      try (Machine machine = backedUp(place)) {
        AtomicInteger left = failAt(machine, index, _ -> true);
        try {
          assertThat(replayedNumbers(place.builder(machine).restoreFrom(BACKUP).open()))
              .isEqualTo(range(0, 5));
          if (left.get() >= 0) {
            return;
          }
        } catch (IOException e) {
          assertThat(machine.host().disk().list(RESTORED.getParent())).isEmpty();
          assertThat(machine.host().disk().list(ARCHIVE)).isEmpty();
        }
      }
    }
  }

  @Test
  void checkpointsCannotFreeWhatABackupHasYetToCopy() throws IOException {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 4)) {
      NvLog log = open(machine);
      append(log, 0, 8, 100_000);
      machine.hook(
          step -> {
            if (step.file().startsWith(BACKUP) && step.kind() == Step.Kind.WRITE) {
              log.checkpoint(log.endLsn());
            }
            return Outcome.PROCEED;
          });
      log.backupTo(BACKUP);
      assertThat(restored(machine)).isEqualTo(range(0, 8));
      append(log, 8, 16, 100_000); // and afterwards the room is free
    }
  }

  @Test
  void aRestoreToATimeHasTheCommitsThatWereMadeByThen() throws IOException {
    try (Machine machine = Machine.create(Threads.ON_DEMAND, 5)) {
      NvLog log = open(machine);
      List<Instant> times = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        append(log, i, i + 1, 100);
        machine.sleep(Duration.ofSeconds(30).toNanos());
        times.add(Instant.ofEpochMilli(machine.host().scheduler().wallMillis()));
        machine.sleep(Duration.ofSeconds(30).toNanos());
        if (i == 5) {
          log.checkpoint(log.endLsn());
        } else if (i % 2 == 1) {
          log.backupTo(BACKUP);
        }
      }
      for (int i : new int[] {0, 1, 2, 3, 5, 6, 7}) {
        NvLog restored =
            machine.builder(Path.of("/away/" + i)).restoreFrom(BACKUP, times.get(i)).open();
        assertThat(replayedNumbers(restored)).isEqualTo(range(i < 5 ? 0 : 6, i + 1));
      }
      assertThatThrownBy(() -> machine.builder(RESTORED).restoreFrom(BACKUP, times.get(4)).open())
          .hasMessageContaining("freed");
      assertThatThrownBy(() -> machine.builder(RESTORED).restoreFrom(BACKUP, Instant.MAX).open())
          .hasMessageContaining("was taken before that");
      NvLog empty = machine.builder(RESTORED).restoreFrom(BACKUP, Instant.MIN).open();
      assertThat(replayedNumbers(empty)).isEmpty();
    }
  }

  @Test
  void aSecondRestoreDiscardsWhatWasWrittenAfterTheFirst() throws IOException {
    try (Machine machine = backedUp(Place.RING)) {
      NvLog first = machine.builder(Path.of("/away/first")).restoreFrom(BACKUP).open();
      long position = append(first, 5, 10, 300).getLast();
      machine.sleep(Duration.ofMillis(1).toNanos());
      NvLog second = machine.builder(RESTORED).restoreFrom(BACKUP).open();
      append(second, 5, 20, 300);
      assertThatThrownBy(() -> second.tail(position))
          .isInstanceOf(PositionDiscardedException.class);
    }
  }
}
