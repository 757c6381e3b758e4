package io.nvlog.crash;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.crash.Run.Crash;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Takes crash images of a run, recovers each, and has the oracle check it. */
final class Explorer {
  /** The share of images whose recovery, and the writes after it, are crashed at every step too. */
  private static final double DEEP_SHARE = 0.004;

  private final SplittableRandom random;
  private final BooleanSupplier active;
  private long images;

  Explorer(long seed) {
    this(seed, () -> true);
  }

  Explorer(long seed, BooleanSupplier active) {
    this.active = active;
    this.random = new SplittableRandom(~seed);
  }

  /** Returns how many images have been recovered and checked. */
  long images() {
    return images;
  }

  /** Checks a kill, a power loss of each kind, and one after which a header copy is damaged. */
  void crashEveryWay(Run run) {
    if (!active.getAsBoolean()) {
      return;
    }
    boolean headerWhole = false;
    for (Crash crash : crashes(run)) {
      if (random.nextDouble() < DEEP_SHARE) {
        checkDeeply(run, crash);
      } else {
        headerWhole |= check(run, crash).headerWhole;
      }
    }
    if (headerWhole) {
      checkWithOneHeaderCopy(run, Landing.NOTHING);
    }
  }

  /** Checks one crash. */
  void crashOneWay(Run run) {
    if (!active.getAsBoolean()) {
      return;
    }
    double choice = random.nextDouble();
    if (choice < 0.05) {
      checkWithOneHeaderCopy(run, Landing.any(random));
    } else if (choice < 0.05 + DEEP_SHARE) {
      checkDeeply(run, anyCrash(run));
    } else {
      check(run, anyCrash(run));
    }
  }

  Crash anyCrash(Run run) {
    return switch (random.nextInt(8)) {
      case 0, 1 -> run.kill();
      case 2 -> run.cacheLoss(Landing.any(random));
      default -> run.powerLoss(Landing.any(random));
    };
  }

  private List<Crash> crashes(Run run) {
    List<Crash> crashes = new ArrayList<>(List.of(run.kill()));
    for (Landing landing :
        run.machine.isStable() ? new Landing[] {Landing.NOTHING} : Landing.values()) {
      crashes.add(run.powerLoss(landing));
    }
    if (run.ledger.onlyCached && !run.machine.isStable()) {
      crashes.add(run.cacheLoss(Landing.any(random)));
    }
    return crashes;
  }

  private record Finding(List<Long> verdict, boolean headerWhole) {}

  private Finding check(Run trunk, Crash crash) {
    try (Run branch = new Run(trunk, crash, random.nextLong())) {
      Client client = open(branch, crash);
      return new Finding(client.oracle.verdict(), !client.log.recoveryReport().headerCopyDamaged());
    }
  }

  private Client open(Run branch, Crash crash) {
    images++;
    try {
      return branch.open();
    } catch (IOException | RuntimeException | AssertionError e) {
      branch.close(); // throws instead, if an image of this recovery is what failed
      String kind = crash.powerLost() ? "a power loss" : "a kill";
      throw new AssertionError("image " + images + ", after " + kind + ": " + e.getMessage(), e);
    }
  }

  /** Crashes the recovery of an image at every step, and then the writes that follow it. */
  void checkDeeply(Run trunk, Crash crash) {
    List<List<Long>> verdicts = new ArrayList<>();
    boolean rebooted = crash.powerLost() && !crash.ledger().lossUnannounced;
    try (Run branch = new Run(trunk, crash, random.nextLong())) {
      if (crash.ledger().logId != null && !crash.ledger().deleting) {
        verdicts.add(readWithoutRecovering(branch));
      }
      branch.observer =
          run -> {
            for (Crash second : crashes(run)) {
              Finding finding = check(run, second);
              // Only a power loss after a crash within one boot can take away what the first
              // recovery saw.
              if (rebooted || !second.powerLost()) {
                verdicts.add(finding.verdict);
              }
            }
          };
      Client client = open(branch, crash);
      for (List<Long> verdict : verdicts) {
        Oracle.check(verdict.equals(client.oracle.verdict()), "promise 4: two recoveries differ");
      }
      if (client.log.freeBytes() > 1024) {
        client.append(100);
      }
      branch.observer.accept(branch);
    } catch (IOException e) {
      throw new AssertionError("a crashed log cannot be read, or then takes no writes", e);
    }
  }

  /** A reader that changes nothing has to reach the verdict of a recovery that does. */
  private static List<Long> readWithoutRecovering(Run branch) throws IOException {
    branch.observer = _ -> Oracle.check(false, "a reader changes the log");
    Setup setup = branch.setup;
    try (NvLog log = setup.builder(branch.machine).openMode(OpenMode.READ_ONLY).open()) {
      Oracle oracle = new Oracle(log, branch.kill().ledger(), setup);
      oracle.read();
      if (setup.archiving() == Setup.Archiving.KEPT) {
        List<Long> archived = new ArrayList<>();
        List<Long> replayed = new ArrayList<>();
        long endLsn =
            branch
                .machine
                .administration()
                .replayArchive(
                    Setup.ARCHIVE, 0, Long.MAX_VALUE, record -> archived.add(record.lsn()));
        log.replay(
            0,
            record -> {
              if (record.commitLsn() < endLsn) {
                replayed.add(record.lsn());
              }
            });
        Oracle.check(archived.equals(replayed), "the archive alone tells another story");
      }
      return oracle.verdict();
    }
  }

  /** If a crash tore neither copy of the header, either has to be enough. */
  void checkWithOneHeaderCopy(Run run, Landing landing) {
    Crash crash = run.powerLoss(landing);
    if (run.ledger.logId == null || run.ledger.deleting || !check(run, crash).headerWhole) {
      return;
    }
    for (int copy = 0; copy < 2; copy++) {
      try (Machine vandal = crash.image().boot(Machine.Threads.ON_DEMAND, 0);
          Device device =
              vandal.host().disk().map(run.setup.ring(), new Disk.Mapping(Medium.AUTO, false, 0))) {
        byte[] zeros = new byte[SuperblockLayout.STATE_OFFSET];
        device.store((long) copy * SuperblockLayout.COPY_LENGTH, zeros, 0, zeros.length);
        device.sync(0, SuperblockLayout.HEADER_LENGTH);
        Crash damaged = run.crash(vandal.powerLoss(Landing.EVERYTHING), true);
        damaged.ledger().restarts++; // the older copy may not know of a close or an open
        Oracle.check(
            !check(run, damaged).headerWhole, "promise 5: the report hides a damaged header");
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }
}
