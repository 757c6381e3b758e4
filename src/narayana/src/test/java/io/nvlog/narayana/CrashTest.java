package io.nvlog.narayana;

import static io.nvlog.narayana.Stores.OBJECT;
import static io.nvlog.narayana.Stores.TRANSACTION;
import static io.nvlog.narayana.Stores.state;
import static io.nvlog.narayana.Stores.uid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.ats.arjuna.state.InputObjectState;
import io.nvlog.Medium;
import io.nvlog.error.LogFailedException;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The store on a simulated machine, which can lose power at any step. */
class CrashTest {
  private static final Path RING = Path.of("/sim/store.nvlog");
  private static final int CAPACITY = 1 << 20;
  private static final int GENERATIONS = Integer.getInteger("narayana.generations", 3);
  private static final long SEED = Long.getLong("narayana.seed", 1);

  private final List<Runnable> sweeps = new ArrayList<>();
  private final Map<Key, States> model = new HashMap<>();

  /** The model at each moment since the last that is known to be on stable storage. */
  private final List<Map<Key, List<Integer>>> allowed = new ArrayList<>();

  private Medium medium = Medium.FILE;
  private Image next;
  private int count;
  private int failures;

  /** Each generation starts from a crash of the one before. */
  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE", "PAGE_CACHE"})
  void everyCrashLeavesAStateThatNoAcknowledgedWriteFollows(Medium tested) throws Exception {
    medium = tested;
    SplittableRandom random = new SplittableRandom(SEED * 8 + tested.ordinal());
    try (Machine machine = newMachine()) {
      Table table = open(machine);
      for (int number = 1; number <= 5; number++) { // in doubt for good, and copied in two records
        byte[] bytes = Integer.toString(number).repeat(25_000).getBytes(UTF_8);
        table.update(Key.of(uid(-number), TRANSACTION), none -> none.with(Slot.COMMITTED, bytes));
      }
      table.sync();
      next = machine.powerLoss();
    }
    for (int generation = 0; generation < GENERATIONS; generation++) {
      try (Machine machine = next.boot(Threads.ON_DEMAND, random.nextLong())) {
        Table table = open(machine);
        model.clear();
        sweeps.clear();
        table.entries().forEach(entry -> model.put(entry.key, entry.states));
        assertThat(model.keySet()).filteredOn(key -> key.uid().lessThan(uid(0))).hasSize(5);
        settle();
        machine.hook(
            step -> {
              if (isBarrier(step) || random.nextInt(4) == 0) {
                Image image = random.nextInt(4) > 0 ? machine.powerLoss() : machine.processCrash();
                check(image);
                next = random.nextInt(8) == 0 ? image : next;
              }
              return Outcome.PROCEED;
            });
        SplittableRandom choices = random.split();
        for (int step = 0; step < 120; step++) {
          act(table, choices);
        }
        check(machine.powerLoss());
      }
    }
    assertThat(count).as("crashes").isGreaterThan(100);
    try (Machine last = next.boot(Threads.ON_DEMAND, 1)) {
      assertThat(last.administration().describe(RING).checkpointLsn())
          .as("copying forward has freed more than a whole ring")
          .isGreaterThan(CAPACITY);
    }
  }

  private void act(Table table, SplittableRandom random) throws Exception {
    int number = random.nextInt(4);
    Key key = Key.of(uid(number), number == 0 ? OBJECT : TRANSACTION);
    byte[] bytes = new byte[random.nextInt(number == 0 ? 8_000 : 25_000)];
    random.nextBytes(bytes);
    int action = random.nextInt(20);
    if (action == 0) {
      table.sync();
      settle();
    } else if (action == 1) {
      runSweeps();
      settleUnlessCached();
    } else if (action < 11) {
      Slot slot = number == 0 && random.nextBoolean() ? Slot.UNCOMMITTED : Slot.COMMITTED;
      change(table, key, states -> states.with(slot, bytes));
    } else if (number == 0 && action < 17) {
      List<UnaryOperator<States>> moves =
          List.of(States::committed, States::hidden, States::revealed);
      change(table, key, moves.get(action % 3));
    } else {
      change(table, key, states -> states.without(Slot.COMMITTED));
    }
  }

  private void change(Table table, Key key, UnaryOperator<States> change) throws Exception {
    States before = model.getOrDefault(key, States.NONE);
    States after = change.apply(before);
    model.compute(key, (_, _) -> after.isEmpty() ? null : after);
    allowed.add(describe(model));
    table.update(key, change);
    if (after != before && !(after.isEmpty() && key.isDecision())) {
      settleUnlessCached();
    }
  }

  private void settleUnlessCached() {
    if (medium != Medium.PAGE_CACHE) {
      settle();
    }
  }

  private void settle() {
    allowed.clear();
    allowed.add(describe(model));
  }

  private void check(Image image) throws Exception {
    try (Machine machine = image.boot(Threads.ON_DEMAND, 1)) {
      Map<Key, States> found = new HashMap<>();
      open(machine).entries().forEach(entry -> found.put(entry.key, entry.states));
      assertThat(describe(found)).as("crash %d of seed %d", count++, SEED).isIn(allowed);
    }
  }

  private static Map<Key, List<Integer>> describe(Map<Key, States> contents) {
    Map<Key, List<Integer>> hashes = new HashMap<>();
    contents.forEach(
        (key, states) ->
            hashes.put(
                key, Stream.of(Slot.values()).map(states::get).map(Arrays::hashCode).toList()));
    return hashes;
  }

  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE"})
  void aTransactionCostsOneBarrierOrTwoWithSyncDeletes(Medium tested) throws Exception {
    medium = tested;
    try (Machine machine = newMachine()) {
      Table table = open(machine);
      NvLogObjectStore store = new NvLogObjectStore(table);
      // The log records how far it may be written, in steps that start small. This makes one large.
      store.write_committed(uid(0), OBJECT, state("x".repeat(60_000)));
      store.write_committed(uid(0), OBJECT, state(""));
      machine.hook(
          step -> {
            count += isBarrier(step) ? 1 : 0;
            return Outcome.PROCEED;
          });
      transact(store, TRANSACTION, 10);
      assertThat(count).isEqualTo(10);
      assertThat(sweeps).hasSize(1);
      runSweeps();
      assertThat(count).isEqualTo(11);
      transact(store, TRANSACTION + "/SubordinateAtomicAction/JCA", 1);
      assertThat(count).as("a subordinate's removal is never deferred").isEqualTo(13);
      table.stopDeferring();
      count = 0;
      transact(store, TRANSACTION, 10);
      assertThat(count).isEqualTo(20);
    }
  }

  private static void transact(NvLogObjectStore store, String type, int times) throws Exception {
    for (int number = 0; number < times; number++) {
      store.write_committed(uid(number), type, state("decided"));
      store.remove_committed(uid(number), type);
    }
  }

  @Test
  void afterAFailedSyncNoCallSaysThatTheRecordIsAbsent() throws Exception {
    try (Machine machine = newMachine()) {
      NvLogObjectStore store = new NvLogObjectStore(open(machine));
      store.write_committed(uid(0), TRANSACTION, state("earlier"));
      machine.hook(step -> step.kind() == Kind.SYNC ? Outcome.FAIL : Outcome.PROCEED);
      assertThatThrownBy(() -> store.write_committed(uid(1), TRANSACTION, state("decided")))
          .isInstanceOf(ObjectStoreException.class)
          .hasMessageContainingAll("the outcome is unknown", RING.toString())
          .hasCauseInstanceOf(LogFailedException.class);
      assertThat(failures).isEqualTo(1);
      machine.hook(null);
      List<ThrowingCallable> calls =
          List.of(
              () -> store.currentState(uid(1), TRANSACTION),
              () -> store.read_committed(uid(1), TRANSACTION),
              () -> store.remove_committed(uid(1), TRANSACTION),
              () -> store.write_committed(uid(2), TRANSACTION, state("")),
              () -> store.allObjUids(TRANSACTION, new InputObjectState()),
              () -> store.allTypes(new InputObjectState()),
              store::sync);
      for (ThrowingCallable call : calls) {
        assertThatThrownBy(call)
            .isInstanceOf(ObjectStoreException.class)
            .hasMessageContaining("unknown");
      }
    }
  }

  @Test
  void haltOnFailureEndsTheJvmBeforeTheCallReturns() throws Exception {
    Process process = Stores.java(Halting.class.getName()).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(OpenTables.HALT_STATUS);
    assertThat(output).contains("the outcome is unknown");
  }

  static final class Halting {
    public static void main(String[] args) throws Exception {
      NvLogEnvironmentBean options = new NvLogEnvironmentBean();
      options.setHaltOnFailure(true);
      try (Machine machine = Machine.create(Threads.ON_DEMAND, 1)) {
        Table table = OpenTables.open(machine.builder(RING).capacity(CAPACITY), options);
        machine.hook(step -> step.kind() == Kind.SYNC ? Outcome.FAIL : Outcome.PROCEED);
        table.update(Key.of(uid(1), TRANSACTION), none -> none.with(Slot.COMMITTED, new byte[1]));
      }
    }
  }

  private static boolean isBarrier(Step step) {
    return step.kind() == Kind.FENCE || step.kind() == Kind.SYNC;
  }

  private void runSweeps() {
    List<Runnable> due = List.copyOf(sweeps);
    sweeps.clear();
    due.forEach(Runnable::run);
  }

  private Machine newMachine() {
    Machine machine = Machine.create(Threads.ON_DEMAND, 1);
    return medium == Medium.PMEM ? machine.withDax() : machine;
  }

  private Table open(Machine machine) throws IOException {
    return Table.open(
        machine.builder(RING).capacity(CAPACITY).medium(medium), sweeps::add, () -> failures++);
  }
}
