package io.nvlog.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Machine.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The simulator does what its fault model says. */
class MachineTest {
  private static final Path FOLDER = Path.of("/sim");
  private static final Path FILE = FOLDER.resolve("file");
  private static final int SAMPLES = 400;

  private final Machine machine = Machine.create(Threads.ON_DEMAND, 1).withDax();

  @Test
  void unfencedWordsLandInEveryCombination() throws IOException {
    Device device = newFile(Medium.PMEM);
    fill(device, 0, 16, 1);
    assertEquals(Set.of("00", "01", "10", "11"), outcomes(0, 8));
    assertEquals(Set.of("00", "11"), outcomes(0, 7));
    device.fence();
    assertEquals(Set.of("11"), outcomes(0, 8));
  }

  @Test
  void fenceCoversOnlyItsOwnThread() throws IOException {
    Device device = newFile(Medium.PMEM);
    machine.runAll(() -> fill(device, 0, 16, 1));
    fill(device, 8, 8, 2);
    device.fence();
    assertEquals(Set.of("02", "12"), outcomes(0, 8));
  }

  @Test
  void unsyncedSectorHoldsAnyOfItsVersions() throws IOException {
    Device device = newFile(Medium.PAGE_CACHE);
    fill(device, 0, 8, 1);
    fill(device, 0, 8, 2);
    fill(device, 512, 8, 3);
    assertEquals(Set.of("00", "10", "20", "03", "13", "23"), outcomes(0, 512));
    device.sync(0, 512);
    assertEquals(Set.of("20", "23"), outcomes(0, 512));
  }

  @Test
  void failedSyncLeavesSectorsCachedButClean() throws IOException {
    Device device = newFile(Medium.FILE);
    Set<String> seen = new HashSet<>();
    fill(device, 0, 1024, 1);
    for (int seed = 0; seed < 40; seed++) {
      Machine next = machine.processCrash().boot(Threads.ON_DEMAND, seed);
      next.hook(_ -> Outcome.FAIL);
      assertThrows(IOException.class, () -> map(next, Medium.FILE).sync(0, 1024));
      next.hook(null);
      map(next, Medium.FILE).sync(0, 1024);
      assertEquals("11", read(next.processCrash(), 0, 512));
      seen.add(read(next.powerLoss(Landing.EVERYTHING), 0, 512));
    }
    assertEquals(Set.of("00", "01", "10", "11"), seen);
  }

  @Test
  void unsyncedNamesVanishIndependently() throws IOException {
    machine.host().disk().create(FILE, 0).close();
    machine.host().disk().create(FOLDER.resolve("other"), 0).close();
    assertEquals(4, listings().size());
    machine.host().disk().syncFolder(FOLDER);
    assertEquals(1, listings().size());
  }

  @Test
  void seedFixesTheInterleaving() {
    assertEquals(trace(7), trace(7));
    assertNotEquals(trace(7), trace(8));
  }

  @Test
  void failureInHookIsNotSwallowedByTheLog() throws IOException {
    NvLog log = machine.builder(FILE).capacity(1 << 20).open();
    machine.hook(
        _ -> {
          throw new AssertionError("seen");
        });
    assertThrows(IOException.class, () -> log.append(new byte[1]));
    assertEquals("seen", assertThrows(AssertionError.class, machine::close).getMessage());
  }

  @Test
  void deadlockIsReported() {
    assertThrows(AssertionError.class, () -> machine.runAll(() -> machine.await(() -> false)));
  }

  @Test
  void realThreadsCommitAndRecover() throws IOException {
    try (Machine real = Machine.create(Threads.REAL, 1);
        NvLog log = real.builder(FILE).capacity(1 << 20).open()) {
      real.runAll(() -> log.append(new byte[1]), () -> log.append(new byte[2]));
      Machine next = real.powerLoss().boot(Threads.ON_DEMAND, 1);
      assertEquals(2, next.builder(FILE).open().recoveryReport().committedTransactions());
    }
  }

  private static List<String> trace(long seed) {
    List<String> trace = new ArrayList<>();
    Machine.reproducibly(
        () -> {
          try (Machine seeded = Machine.create(Threads.SEEDED, seed).withDax();
              NvLog log = seeded.builder(FILE).capacity(1 << 20).open()) {
            seeded.hook(
                step -> {
                  trace.add(Thread.currentThread().getName() + step);
                  return Outcome.PROCEED;
                });
            Machine.Task<IOException> writer =
                () -> {
                  for (int i = 0; i < 20; i++) {
                    log.begin().append(new byte[i]);
                    log.flush(log.append(new byte[i]));
                  }
                };
            seeded.runAll(writer, writer, writer);
          }
        });
    return trace;
  }

  private Device newFile(Medium medium) throws IOException {
    machine.host().disk().publish(FILE, 4096, output -> output.write(new byte[4096], 4096));
    return map(machine, medium);
  }

  private static Device map(Machine on, Medium medium) throws IOException {
    return on.host().disk().map(FILE, new Disk.Mapping(medium, false, 0));
  }

  private static void fill(Device device, int offset, int length, int value) throws IOException {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) value);
    device.store(offset, bytes, 0, length);
  }

  private Set<String> outcomes(int first, int second) throws IOException {
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < SAMPLES; i++) {
      seen.add(read(machine.powerLoss(), first, second));
    }
    return seen;
  }

  private static String read(Image image, int first, int second) throws IOException {
    byte[] bytes = new byte[4096];
    map(image.boot(Threads.ON_DEMAND, 0), Medium.PMEM).load(0, bytes, 0, bytes.length);
    return "" + bytes[first] + bytes[second];
  }

  private Set<List<Path>> listings() throws IOException {
    Set<List<Path>> seen = new HashSet<>();
    for (int i = 0; i < SAMPLES; i++) {
      seen.add(machine.powerLoss().boot(Threads.ON_DEMAND, 0).host().disk().list(FOLDER));
    }
    return seen;
  }
}
