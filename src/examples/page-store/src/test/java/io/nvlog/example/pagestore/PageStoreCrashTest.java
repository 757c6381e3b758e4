package io.nvlog.example.pagestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Image;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Crashes the page store at every step, recovery's own included, and compares it with a model. Each
 * generation starts from one of the crashes of the one before.
 */
class PageStoreCrashTest {
  private static final Path RING = Path.of("/sim/pages.nvlog");
  private static final int PAGES = 5;
  private static final int POOL_PAGES = 2;
  private static final int TRANSACTIONS = 3;

  /** Each transaction has a stripe of every page, so they share pages and never bytes. */
  private static final int STRIPE = 64;

  private final SplittableRandom random = new SplittableRandom(4);
  private final List<Crash> crashes = new ArrayList<>();
  private Medium medium;

  /** The data after each commit. The last may not be acknowledged yet. */
  private final List<byte[]> states = new ArrayList<>();

  private int acknowledged;
  private int crashesThatUndid;

  private record Crash(Image image, SimulatedPages pages, byte[] recovered) {}

  private record Change(int page, int offset, byte[] data, long savepointBefore) {}

  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE", "PAGE_CACHE"})
  void everyCrashRecoversTheCommittedPages(Medium tested) throws IOException {
    medium = tested;
    Crash start;
    try (Machine empty = Machine.create(Threads.ON_DEMAND, 1)) {
      Machine machine = medium == Medium.PMEM ? empty.withDax() : empty;
      start =
          new Crash(
              machine.powerLoss(), new SimulatedPages(), new byte[PAGES * TRANSACTIONS * STRIPE]);
    }
    for (int generation = 0; generation < 3; generation++) {
      runFrom(start);
      start = crashes.get(random.nextInt(crashes.size() / 2, crashes.size()));
    }
    assertThat(crashesThatUndid).as("crashes that left something to undo").isGreaterThan(100);
  }

  private void runFrom(Crash start) throws IOException {
    crashes.clear();
    states.clear();
    states.add(start.recovered());
    acknowledged = 0;
    SimulatedPages pages = start.pages();
    try (Machine machine = start.image().boot(Threads.ON_DEMAND, random.nextLong())) {
      pages.afterWrite(() -> assertDoesNotThrow(() -> crashAndCheck(machine, pages)));
      machine.hook(
          _ -> {
            crashAndCheck(machine, pages);
            return Hook.Outcome.PROCEED;
          });
      work(new PageStore(open(machine), pages, POOL_PAGES));
    }
  }

  private void work(PageStore store) throws IOException {
    Transaction[] open = new Transaction[TRANSACTIONS];
    List<List<Change>> changes =
        Stream.<List<Change>>generate(ArrayList::new).limit(TRANSACTIONS).toList();
    for (int step = 0; step < 50; step++) {
      int slot = random.nextInt(TRANSACTIONS);
      open[slot] = open[slot] == null ? store.begin() : open[slot];
      List<Change> own = changes.get(slot);
      int action = own.isEmpty() ? 9 : random.nextInt(12);
      if (action <= 1) {
        states.add(applied(states.getLast(), own));
        open[slot].commit();
        acknowledged++;
      } else if (action == 2) {
        open[slot].abort();
      } else if (action == 3) {
        List<Change> undone = own.subList(random.nextInt(own.size()), own.size());
        open[slot].rollbackTo(undone.getFirst().savepointBefore());
        undone.clear();
      } else if (action == 4) {
        store.checkpoint();
      } else {
        byte[] data = new byte[random.nextInt(1, STRIPE / 2)];
        random.nextBytes(data);
        int offset = slot * STRIPE + random.nextInt(STRIPE / 2);
        own.add(new Change(random.nextInt(PAGES), offset, data, open[slot].savepoint()));
        store.write(open[slot], own.getLast().page(), offset, data);
      }
      if (action <= 2) {
        open[slot] = null;
        own.clear();
      }
    }
    assertThat(contents(store))
        .isEqualTo(applied(states.getLast(), changes.stream().flatMap(List::stream).toList()));
  }

  private void crashAndCheck(Machine machine, SimulatedPages pages) throws IOException {
    boolean powerLoss = random.nextBoolean();
    Image image = powerLoss ? machine.powerLoss() : machine.processCrash();
    SimulatedPages survivors = pages.afterCrash(random);
    byte[] recovered;
    try (Machine next = image.boot(Threads.ON_DEMAND, 1)) {
      NvLog log = open(next);
      long endLsn = log.endLsn();
      recovered = contents(new PageStore(log, survivors.afterCrash(random), POOL_PAGES));
      crashesThatUndid += log.endLsn() > endLsn ? 1 : 0;
    }
    // A power loss may take PAGE_CACHE back to an earlier commit, and never to anything else.
    int oldest = powerLoss && medium == Medium.PAGE_CACHE ? 0 : acknowledged;
    assertThat(
            states.subList(oldest, states.size()).stream()
                .anyMatch(state -> Arrays.equals(state, recovered)))
        .as("crash %d recovers a committed state", crashes.size())
        .isTrue();
    // Only what a power loss leaves has one outcome, which the next generation's model needs.
    if (powerLoss) {
      crashes.add(new Crash(image, survivors, recovered));
    }
  }

  private NvLog open(Machine machine) throws IOException {
    return machine
        .builder(RING)
        .capacity(1 << 20)
        .medium(medium)
        .flushPolicy(FlushPolicy.ON_INSERT)
        .open();
  }

  private static byte[] applied(byte[] state, List<Change> changes) {
    byte[] next = state.clone();
    for (Change change : changes) {
      int at = change.page() * TRANSACTIONS * STRIPE + change.offset();
      System.arraycopy(change.data(), 0, next, at, change.data().length);
    }
    return next;
  }

  private static byte[] contents(PageStore store) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int page = 0; page < PAGES; page++) {
      all.write(store.read(page), 0, TRANSACTIONS * STRIPE);
    }
    return all.toByteArray();
  }
}
