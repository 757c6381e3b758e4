package io.nvlog.derby;

import io.nvlog.LogInfo;
import io.nvlog.NvLogBuilder;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Image;
import io.nvlog.sim.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Storage that loses power at a chosen step. The ring is on a simulated machine. The drained files
 * are real, since Derby has to read them, and get what a cut does to them afterwards: each unsynced
 * sector lands or not, and so does each unsynced change of length and each unsynced new file.
 *
 * <p>Every write to a data file lands, which is the hardest case for writing ahead.
 */
final class PowerSupply extends WatchedStorage {
  private static final int SECTOR = 512;

  private final Machine machine;
  private final Runnable atCut;
  private final Map<Path, byte[]> syncedContents = new TreeMap<>();
  private final Set<Path> unsyncedNames = new HashSet<>();
  private final AtomicInteger ringStepsLeft = new AtomicInteger(Integer.MAX_VALUE);
  private int fileStepsLeft = Integer.MAX_VALUE;
  private volatile Image ringAtCut;

  /** Runs {@code atCut} just before the cut, while nothing can be synced. */
  PowerSupply(Machine machine, Runnable atCut) {
    this.machine = machine;
    this.atCut = atCut;
    machine.hook(
        _ -> {
          if (ringStepsLeft.decrementAndGet() == 0) {
            cut();
          }
          return Hook.Outcome.PROCEED;
        });
  }

  void cutAtRingStep(int step) {
    ringStepsLeft.set(step);
  }

  synchronized void cutAtFileStep(int step) {
    fileStepsLeft = step;
  }

  boolean isCut() {
    return ringAtCut != null;
  }

  /** Damages the files, once the database has stopped, and returns the ring's next machine. */
  Machine restore(Random random) throws IOException {
    machine.close();
    for (var file : syncedContents.entrySet()) {
      Files.write(file.getKey(), mix(file.getValue(), Files.readAllBytes(file.getKey()), random));
    }
    for (Path file : unsyncedNames.stream().sorted().toList()) {
      if (random.nextBoolean()) {
        Files.deleteIfExists(file);
      }
    }
    return ringAtCut.boot(Machine.Threads.REAL, random.nextLong());
  }

  /** The ring goes on after the cut, but what it does then is not in the image. */
  synchronized void cut() {
    if (ringAtCut == null) {
      atCut.run();
      ringAtCut = machine.powerLoss();
    }
  }

  @Override
  synchronized void before(Operation operation, Path file) throws IOException {
    if (--fileStepsLeft == 0) {
      cut();
    }
    if (isCut()) {
      throw new IOException("the power is off");
    }
    switch (operation) {
      case OPEN -> {
        if (Files.notExists(file)) {
          unsyncedNames.add(file);
        }
      }
      case WRITE, TRUNCATE -> {
        if (!syncedContents.containsKey(file)) {
          syncedContents.put(file, Files.readAllBytes(file));
        }
      }
      case SYNC -> syncedContents.remove(file);
      case SYNC_FOLDER -> unsyncedNames.removeIf(name -> name.getParent().equals(file));
    }
  }

  @Override
  public NvLogBuilder ring(Path ring) {
    return machine.builder(ring);
  }

  @Override
  public LogInfo describeRing(Path ring) throws IOException {
    return machine.administration().describe(ring);
  }

  @Override
  public void deleteRing(Path ring) throws IOException {
    machine.administration().delete(ring);
  }

  /** The simulated machine has no call for this, and no test looks at a ring that was kept. */
  @Override
  public void moveRing(Path ring, Path target) throws IOException {
    deleteRing(ring);
  }

  private static byte[] mix(byte[] synced, byte[] written, Random random) {
    int length = random.nextBoolean() ? synced.length : written.length;
    byte[] result = Arrays.copyOf(synced, length);
    for (int offset = 0; offset < Math.min(length, written.length); offset += SECTOR) {
      if (random.nextBoolean()) {
        int count = Math.min(SECTOR, Math.min(length, written.length) - offset);
        System.arraycopy(written, offset, result, offset, count);
      }
    }
    return result;
  }
}
