package io.nvlog.raft;

import static io.nvlog.raft.Models.SERIALIZER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import io.nvlog.NvLogBuilder;
import io.nvlog.error.LogFailedException;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The store on a simulated machine, which can lose power at any step. */
class CrashTest {
  private static final Path RING = Path.of("/sim/raft.nvlog");
  private static final int CAPACITY = 1 << 20;
  private static final int GENERATIONS = Integer.getInteger("raft.generations", 4);
  private static final long SEED = Long.getLong("raft.seed", 1);

  private Medium medium = Medium.FILE;
  private boolean archive;
  private Image next;
  private int count;

  /** Each generation starts from a crash of the one before. */
  @ParameterizedTest
  @CsvSource({"PMEM, false", "FILE, false", "PAGE_CACHE, false", "FILE, true"})
  void everyCrashLeavesTheLastFlushOrTheOneUnderWay(Medium tested, boolean archiving)
      throws IOException {
    medium = tested;
    archive = archiving;
    SplittableRandom random = new SplittableRandom(SEED * 8 + tested.ordinal() + (archive ? 4 : 0));
    try (Machine empty = newMachine()) {
      next = empty.powerLoss();
    }
    for (int generation = 0; generation < GENERATIONS; generation++) {
      try (Machine machine = next.boot(Threads.ON_DEMAND, random.nextLong())) {
        NvLogRaftStore store = open(machine);
        Workload workload = new Workload(random.split(), ModelStore.of(store.restore()), store);
        machine.hook(
            step -> {
              boolean plainStore = step.kind() == Kind.STORE || step.kind() == Kind.MID_STORE;
              if (!plainStore || random.nextInt(4) == 0) {
                Image image = random.nextInt(4) > 0 ? machine.powerLoss() : machine.processCrash();
                check(image, workload);
                next = random.nextInt(8) == 0 ? image : next;
              }
              return Outcome.PROCEED;
            });
        workload.run(70);
        check(machine.powerLoss(), workload);
      }
    }
    assertThat(count).as("crashes").isGreaterThan(100);
    try (Machine last = next.boot(Threads.ON_DEMAND, 1)) {
      assertThat(last.administration().describe(RING).checkpointLsn())
          .as("snapshots have freed more than a whole ring")
          .isGreaterThan(CAPACITY);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PMEM", "FILE", "PAGE_CACHE"})
  void aFlushCostsOneBarrierAndNothingElseCostsAny(Medium tested) throws IOException {
    medium = tested;
    try (Machine machine = newMachine()) {
      NvLogRaftStore store = open(machine);
      Models.start(store);
      // The log records how far it may be written, in steps that start small. This makes one large.
      store.persistLogEntries(List.of(Models.entry(1, 1, "x".repeat(60_000))));
      store.flush();
      machine.hook(
          step -> {
            count += step.kind() == Kind.FENCE || step.kind() == Kind.SYNC ? 1 : 0;
            return Outcome.PROCEED;
          });
      Models.start(store);
      for (int index = 2; index <= 50; index++) {
        store.persistLogEntries(List.of(Models.entry(index, 1, "entry")));
      }
      store.truncateLogEntriesFrom(40);
      store.persistSnapshotChunk(Models.chunk(30, 0, 2, "half"));
      assertThat(count).isZero();
      store.flush();
      store.flush();
      assertThat(count).isEqualTo(1);
      store.persistAndFlushTerm(Models.term(2, null));
      assertThat(count).isEqualTo(2);
    }
  }

  @Test
  void noFlushSucceedsAfterOneHasFailed() throws IOException {
    try (Machine machine = newMachine()) {
      NvLogRaftStore store = open(machine);
      Models.start(store);
      var failure = store.failure().toCompletableFuture();
      assertThat(failure).isNotDone();
      machine.hook(step -> step.kind() == Kind.SYNC ? Outcome.FAIL : Outcome.PROCEED);
      assertThatThrownBy(() -> store.persistAndFlushTerm(Models.term(1, null)))
          .isInstanceOf(LogFailedException.class);
      assertThat(failure).isCompleted();
      machine.hook(null);
      assertThatThrownBy(store::flush).hasCauseInstanceOf(LogFailedException.class);
      assertThatThrownBy(() -> store.persistAndFlushTerm(Models.term(1, null)))
          .hasCauseInstanceOf(LogFailedException.class);
    }
  }

  private void check(Image image, Workload workload) throws IOException {
    try (Machine machine = image.boot(Threads.ON_DEMAND, 1)) {
      Object restored = ModelStore.of(open(machine).restore()).flushed();
      assertThat(restored).as("crash %d of seed %d", count++, SEED).isIn(workload.allowedStates());
    }
  }

  private Machine newMachine() {
    Machine machine = Machine.create(Threads.ON_DEMAND, 1);
    return medium == Medium.PMEM ? machine.withDax() : machine;
  }

  private NvLogRaftStore open(Machine machine) throws IOException {
    NvLogBuilder log = machine.builder(RING).capacity(CAPACITY).medium(medium);
    return NvLogRaftStore.open(archive ? log.archiveTo(Path.of("/sim/archive")) : log, SERIALIZER);
  }
}
