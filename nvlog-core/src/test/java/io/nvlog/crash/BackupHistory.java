package io.nvlog.crash;

import static io.nvlog.crash.Oracle.check;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.store.Archive;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Backups and restores, with the power cut at every step and in every way. */
enum BackupHistory implements Scenario {
  SECOND_BACKUP {
    @Override
    void play(Stage stage) throws IOException {
      try (Machine machine = backedUp()) {
        NvLog log = machine.builder(RING).open();
        log.append(Logs.numbered(RECORDS, LENGTH));
        stage.watch(
            machine,
            next -> {
              List<Integer> found = restored(next);
              check(found.equals(FIRST) || found.equals(SECOND), "neither backup is there");
            });
        log.backupTo(BACKUP);
        stage.cut(machine, next -> check(restored(next).equals(SECOND), "the backup is lost"));
      }
    }
  },

  /** The backup must not get commits that a power cut can still take from the log. */
  BACKUP_AFTER_A_KILL {
    @Override
    void play(Stage stage) throws IOException {
      Image killed;
      try (Machine machine = backedUp()) {
        NvLog log = machine.builder(RING).medium(Medium.PAGE_CACHE).open();
        log.append(Logs.numbered(RECORDS, LENGTH));
        killed = machine.processCrash();
      }
      try (Machine machine = killed.boot(Threads.ON_DEMAND, 1)) {
        machine.hook(stage.defect);
        machine.builder(RING).openMode(OpenMode.READ_ONLY).open().backupTo(BACKUP);
        stage.cut(
            machine,
            next -> {
              next.builder(RING).open().backupTo(BACKUP);
              check(restored(next).equals(SECOND), "the log and its backup have parted");
            });
      }
    }
  },

  RESTORE_TO_DEVICE {
    @Override
    void play(Stage stage) throws IOException {
      try (Machine machine = backedUp().withDevice(RESTORED, 2 * Setup.CAPACITY)) {
        restore(stage, machine);
      }
    }
  },

  RESTORE_TO_ARCHIVE {
    @Override
    void play(Stage stage) throws IOException {
      try (Machine machine = backedUp()) {
        restore(stage, machine);
      }
    }

    @Override
    NvLogBuilder target(Machine machine) {
      return super.target(machine).archiveTo(Setup.ARCHIVE);
    }
  },

  /** The open fails when all is on the disk, and what the restore then deletes must not return. */
  FAILED_RESTORE {
    @Override
    void play(Stage stage) throws IOException {
      try (Machine machine = backedUp()) {
        machine.hook(
            step ->
                step.kind().canFail() && step.isInside("Opener.open")
                    ? Outcome.FAIL
                    : stage.defect.before(step));
        try {
          target(machine).archiveTo(Setup.ARCHIVE).restoreFrom(BACKUP).open();
          check(false, "the restore hides an error");
        } catch (IOException expected) {
          stage.cut(
              machine,
              next -> {
                Disk disk = next.host().disk();
                check(!disk.exists(RESTORED), "the ring has come back");
                for (Path file : disk.list(Setup.ARCHIVE)) {
                  // Only the restore's note may, which lets the next restore take the folder.
                  check(
                      Archive.lsnInName(file).isEmpty()
                          && !file.equals(Archive.identityFile(Setup.ARCHIVE)),
                      file + " has come back");
                }
              });
        }
      }
    }
  };

  private static final Path RING = Path.of("/home/log").toAbsolutePath();
  private static final Path BACKUP = Path.of("/backup").toAbsolutePath();
  private static final Path RESTORED = Path.of("/away/log").toAbsolutePath();
  private static final int RECORDS = 5;
  private static final int LENGTH = 300;
  private static final List<Integer> FIRST = Logs.range(0, RECORDS);
  private static final List<Integer> SECOND = Logs.range(0, RECORDS + 1);

  /** What has to hold on the machine that starts after a crash. */
  interface Check {
    void on(Machine next) throws IOException;
  }

  /** Takes and counts the crash images of one run. */
  static final class Stage {
    /** Few of the possible landings keep a later name of a folder and lose an earlier one. */
    private static final int DRAWS = 3;

    final Hook defect;
    private final BooleanSupplier takesImages;
    private long images;

    Stage(Hook defect, BooleanSupplier takesImages) {
      this.defect = defect;
      this.takesImages = takesImages;
    }

    void watch(Machine machine, Check check) {
      machine.hook(
          step -> {
            cut(machine, check);
            return defect.before(step);
          });
    }

    void cut(Machine machine, Check check) throws IOException {
      for (int draw = 0; draw < DRAWS && takesImages.getAsBoolean(); draw++) {
        for (Landing landing : Landing.values()) {
          try (Machine next = machine.powerLoss(landing).boot(Threads.ON_DEMAND, images++)) {
            check.on(next);
          }
        }
      }
    }
  }

  abstract void play(Stage stage) throws IOException;

  NvLogBuilder target(Machine machine) {
    return machine.builder(RESTORED).capacity(Setup.CAPACITY);
  }

  @Override
  public long run(Hook defect, BooleanSupplier takesImages) {
    Stage stage = new Stage(defect, takesImages);
    try {
      play(stage);
    } catch (IOException | RuntimeException e) {
      throw new AssertionError(this + " failed", e);
    }
    return stage.images;
  }

  private static Machine backedUp() throws IOException {
    Machine machine = Machine.create(Threads.ON_DEMAND, 1);
    try (NvLog log = machine.builder(RING).capacity(Setup.CAPACITY).open()) {
      for (int number : FIRST) {
        log.append(Logs.numbered(number, LENGTH));
      }
      log.backupTo(BACKUP);
    }
    return machine;
  }

  List<Integer> restored(Machine machine) throws IOException {
    return Logs.replayedNumbers(target(machine).restoreFrom(BACKUP).open());
  }

  private List<Integer> reopened(Machine machine) throws IOException {
    return Logs.replayedNumbers(target(machine).openMode(OpenMode.OPEN_ONLY).open());
  }

  /** An archive that has its identity can be replayed without a ring, so it has to be whole. */
  private static void checkArchive(Machine machine) throws IOException {
    if (machine.host().disk().exists(Archive.identityFile(Setup.ARCHIVE))) {
      List<Integer> found = new ArrayList<>();
      machine
          .administration()
          .replayArchive(
              Setup.ARCHIVE, 0, Long.MAX_VALUE, record -> found.add(Logs.number(record)));
      check(found.equals(FIRST), "the restored archive is not whole");
    }
  }

  void restore(Stage stage, Machine machine) throws IOException {
    Check whole = next -> check(reopened(next).equals(FIRST), "the restored log is not whole");
    stage.watch(
        machine,
        next -> {
          checkArchive(next);
          try {
            whole.on(next);
          } catch (NoSuchFileException e) {
            check(restored(next).equals(FIRST), "the second try is not whole");
          }
        });
    restored(machine);
    stage.cut(machine, whole);
  }
}
