package io.nvlog.crash;

import io.nvlog.NvLog;
import io.nvlog.error.LogFormatException;
import io.nvlog.sim.Halted;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.Image;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Machine.Threads;
import io.nvlog.sim.Step;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The life of one log, over as many processes as it takes, with the ledger that goes with it. */
final class Run implements AutoCloseable {
  final SplittableRandom random;

  Setup setup;
  Machine machine;
  Ledger ledger;

  /** Sees each step first, in this process and the later ones, to take crash images. */
  Consumer<Run> observer = _ -> {};

  /** Stands for a defect in the code, so it outlasts a restart. */
  Hook defect = _ -> Outcome.PROCEED;

  /** The faults and stalls of this process. */
  Hook faults = _ -> Outcome.PROCEED;

  private final Threads threads;

  /**
   * A crash that might happen.
   *
   * @param image what it leaves
   * @param ledger what is owed after it, which booting the image uses up
   * @param powerLost false if only the process dies
   */
  record Crash(Image image, Ledger ledger, boolean powerLost) {}

  /** Starts on a new machine. */
  Run(Setup setup, Threads threads, long seed) {
    this.setup = setup;
    this.threads = threads;
    this.random = new SplittableRandom(seed);
    attach(setup.newMachine(threads, random.nextLong()), new Ledger());
  }

  /** Branches off another run, which goes on undisturbed. */
  Run(Run trunk, Crash crash, long seed) {
    this.setup = trunk.setup;
    this.threads = Threads.ON_DEMAND;
    this.random = new SplittableRandom(seed);
    attach(crash.image.boot(threads, random.nextLong()), crash.ledger);
  }

  private void attach(Machine nextMachine, Ledger nextLedger) {
    machine = nextMachine;
    ledger = nextLedger;
    faults = _ -> Outcome.PROCEED;
    machine.hook(
        step -> {
          observer.accept(this);
          return defect.before(step) == Outcome.DROP ? Outcome.DROP : faults.before(step);
        });
  }

  /** Opens the log, and checks what it holds. */
  Client open() throws IOException {
    if (ledger.deleting && setup.archiving() != Setup.Archiving.NONE) {
      deleteWhatIsLeft();
    }
    NvLog log = setup.builder(machine).open();
    if (ledger.deleting && !log.id().equals(ledger.logId)) {
      ledger = new Ledger();
    }
    return new Client(log, ledger, setup);
  }

  /** Deletes the closed log. A crash meanwhile leaves all of it or none. */
  void delete() throws IOException {
    ledger.deleting = true;
    machine.administration().delete(setup.ring());
    ledger = new Ledger();
  }

  /** The archive goes first, so there a crash can leave a ring that is good only for deleting. */
  private void deleteWhatIsLeft() throws IOException {
    try {
      machine.administration().delete(setup.ring());
    } catch (NoSuchFileException | LogFormatException e) {
      // Nothing is left, which the open will show by creating a log.
    }
  }

  /** Changes the capacity of the closed log. That recovers it, and keeps the report to itself. */
  void resize(long capacity) throws IOException {
    ledger.restarts += 2;
    machine.administration().resize(setup.ring(), capacity);
  }

  Crash kill() {
    return crash(machine.processCrash(), false);
  }

  Crash powerLoss(Landing landing) {
    return crash(machine.powerLoss(landing), true);
  }

  /** Loses the page cache, and leaves the next process no boot id to tell that by. */
  Crash cacheLoss(Landing landing) {
    Crash crash = crash(machine.cacheLoss(landing), true);
    crash.ledger.lossUnannounced = true;
    return crash;
  }

  Crash crash(Image image, boolean powerLost) {
    return new Crash(
        image, ledger.afterCrash(powerLost, setup.archiving() == Setup.Archiving.KEPT), powerLost);
  }

  /** Lets a crash happen, and starts the next process. */
  void restart(Crash crash) {
    machine.close();
    attach(crash.image.boot(threads, random.nextLong()), crash.ledger);
  }

  /** Runs a task up to a step, or to its end if that step never comes, and crashes there. */
  void crashDuring(Machine.Task<?> task, Predicate<Step> when, Supplier<Crash> how) {
    Crash[] crash = {null};
    Hook others = faults;
    Machine doomed = machine;
    faults =
        step -> {
          if (!when.test(step)) {
            return others.before(step);
          }
          crash[0] = how.get();
          doomed.halt();
          return Outcome.PROCEED;
        };
    doomed.runAll(task);
    restart(crash[0] == null ? how.get() : crash[0]);
  }

  /**
   * Starts a task on a thread of its own, and returns once that thread is stalled before a step.
   *
   * @return what lets it go on, and waits for its end
   */
  Runnable stall(Machine.Task<?> task, Predicate<Step> when) {
    Machine own = machine;
    boolean[] stalled = {false};
    boolean[] released = {false};
    Thread thread = own.start(task);
    Hook others = faults;
    faults =
        step -> {
          if (Thread.currentThread() == thread && !stalled[0] && when.test(step)) {
            stalled[0] = true;
            own.await(() -> released[0]);
          }
          return others.before(step);
        };
    own.await(() -> stalled[0]);
    return () -> {
      released[0] = true;
      own.host().scheduler().join(thread);
    };
  }

  /** Halts the machine. A {@link Halted} from a test's own thread has its cause thrown here. */
  @Override
  public void close() {
    machine.close();
  }
}
