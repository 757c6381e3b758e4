package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.nvlog.Medium;
import io.nvlog.crash.Client.Tx;
import io.nvlog.crash.Setup.Archiving;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.error.LogFailedException;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.store.Archive;
import io.nvlog.sim.Hook;
import io.nvlog.sim.Hook.Outcome;
import io.nvlog.sim.InjectedFault;
import io.nvlog.sim.Landing;
import io.nvlog.sim.Step;
import io.nvlog.sim.Step.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Histories that are short enough to be crashed at every step, in every way. */
enum SmallHistory {
  CREATE_AND_CLOSE {
    @Override
    void prepare(Run run) {}

    @Override
    void play(Run run, Client unused) throws IOException {
      Client client = run.open();
      client.append(100);
      client.begin().append(30);
      client.close();
    }
  },

  TRANSACTIONS {
    @Override
    void play(Run run, Client client) throws IOException {
      Tx first = client.begin();
      Tx second = client.begin();
      first.append(600);
      second.append(8);
      first.append(24);
      client.append(90);
      first.append(25);
      first.commit();
      client.flush(second.append(200));
      second.rollBackTo(1);
      second.append(70);
      second.commit();
      Tx aborted = client.begin();
      aborted.append(40);
      aborted.abort();
    }
  },

  /** The checkpoint falls between two records of a batch. */
  BATCHES {
    @Override
    void play(Run run, Client client) throws IOException {
      client.batch(8, 600, 33);
      client.checkpoint(client.batch(70, 9, 8) - 13, 0);
      client.batchAsync(20, 20);
      client.batch(100);
    }
  },

  /** On {@code FILE}, a frame that is larger than the window goes to the file by itself. */
  LARGE_RECORD {
    @Override
    void play(Run run, Client client) {
      run.machine.runAll(() -> client.append(140_000), () -> client.append(10));
    }
  },

  ASYNC_COMMITS_AND_TAIL {
    @Override
    void play(Run run, Client client) {
      run.machine.runAll(
          () -> client.follow(3, Duration.ofMillis(1)),
          () -> {
            client.appendAsync(500);
            Tx tx = client.begin();
            tx.append(20);
            tx.commitAsync();
          },
          () -> client.append(60));
    }
  },

  CHECKPOINTS {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(50);
      Tx straddling = client.begin();
      straddling.append(50);
      client.checkpoint(client.append(50), 700);
      straddling.commit();
      client.checkpoint(client.log.endLsn() - 1, 0);
    }
  },

  /** A frame, and then a gap, reach over the end of the ring into the frames of the last lap. */
  WRAP_AROUND {
    @Override
    void prepare(Run run) throws IOException {
      Client client = run.open();
      while (client.log.endLsn() < Setup.CAPACITY - 256) {
        long left = Setup.CAPACITY - 256 - client.log.endLsn();
        client.append((int) Math.min(left, 200 << 10) - 40);
        client.checkpoint(client.log.endLsn(), 0);
      }
      client.close();
      run.restart(run.kill());
    }

    @Override
    void play(Run run, Client client) throws IOException {
      client.append(20);
      client.append(700);
      client.append(4000);
    }
  },

  KILL_BEHIND_HOLE {
    @Override
    void play(Run run, Client client) throws IOException {
      writeBehindHole(run, client);
      run.restart(run.kill());
      run.open().append(10);
    }
  },

  /** A checkpoint then lands among the frames that recovery has dropped. */
  POWER_LOSS_BEHIND_HOLE {
    @Override
    void play(Run run, Client client) throws IOException {
      writeBehindHole(run, client);
      long lsn = client.log.endLsn() - 200;
      run.restart(run.powerLoss(Landing.EVERYTHING));
      run.open();
      run.restart(run.powerLoss(Landing.NOTHING));
      run.open().checkpoint(lsn, 0);
    }
  },

  /** The kill leaves a higher limit in one copy of the header, and only in a cache. */
  KILL_IN_RAISING_THE_LIMIT {
    @Override
    void play(Run run, Client client) throws IOException {
      run.crashDuring(() -> client.append(10), SmallHistory::persists, run::kill);
      run.open();
    }
  },

  /** The kill leaves a commit that is whole, but only in a cache. */
  KILL_BEFORE_STABLE {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(10);
      run.crashDuring(() -> client.flush(client.append(900)), SmallHistory::persists, run::kill);
      run.open().append(10);
    }
  },

  /** The kill leaves the newer header only in a cache. */
  KILL_IN_CHECKPOINT(setup -> setup.with(Archiving.TRIMMED)) {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(10);
      client.archiveNow();
      run.crashDuring(
          () -> client.checkpoint(client.log.endLsn(), 600), SmallHistory::persists, run::kill);
      run.open();
    }
  },

  KILL_IN_CREATION(setup -> setup.with(Archiving.TRIMMED)) {
    @Override
    void prepare(Run run) {}

    @Override
    void play(Run run, Client unused) throws IOException {
      run.crashDuring(run::open, step -> step.kind() == Kind.SYNC_FOLDER, run::kill);
      run.crashDuring(run::open, step -> step.file().equals(Setup.ARCHIVE), run::kill);
      Client client = run.open();
      client.append(10);
      client.checkpoint(client.log.endLsn(), 0);
    }
  },

  FAILED_SYNC {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(10);
      if (run.setup.platform().medium != Medium.PMEM) {
        run.faults = step -> step.kind() == Kind.SYNC ? Outcome.FAIL : Outcome.PROCEED;
        assertThrows(LogFailedException.class, () -> client.flush(client.append(2000)));
        run.faults = _ -> Outcome.PROCEED;
        assertThrows(LogFailedException.class, client.log::flush, "promise 9");
        assertThrows(LogFailedException.class, () -> client.append(10), "promise 9");
      }
      run.restart(run.kill());
      run.open().append(10);
    }
  },

  TRIMMED_ARCHIVE(setup -> setup.with(Archiving.TRIMMED)) {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(50);
      client.archiveNow();
      Tx straddling = client.begin();
      straddling.append(600);
      client.archiveNow();
      client.checkpoint(client.log.endLsn(), 0);
      straddling.commit();
    }
  },

  KEPT_ARCHIVE_ON_FAILING_DISK(setup -> setup.with(Archiving.KEPT)) {
    @Override
    void play(Run run, Client client) throws IOException {
      for (Kind failing : new Kind[] {Kind.SYNC_FILE, Kind.SYNC_FOLDER}) {
        client.append(600);
        run.faults = step -> step.kind() == failing ? Outcome.FAIL : Outcome.PROCEED;
        assertThrows(InjectedFault.class, client::archiveNow);
      }
      run.faults = _ -> Outcome.PROCEED;
      client.checkpoint(client.append(10), 0);
      client.close();
    }
  },

  /** The segment that the kill leaves is deleted, and its range is then archived in other cuts. */
  KILL_IN_ARCHIVING(setup -> setup.with(Archiving.TRIMMED)) {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(50);
      run.crashDuring(client::archiveNow, step -> step.kind() == Kind.SYNC_FOLDER, run::kill);
      run.open().archiveNow();
    }
  },

  UNDO(Setup::withUndo) {
    @Override
    void play(Run run, Client client) throws IOException {
      Tx aborted = client.beginUndoable();
      Tx loser = client.beginUndoable();
      aborted.append(30);
      loser.append(500);
      aborted.append(30);
      loser.append(30);
      loser.rollBackTo(1);
      aborted.abort();
      client.flush(loser.append(30));
      run.restart(run.powerLoss(Landing.NOTHING));
      run.open();
    }
  },

  RESIZE {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(100);
      run.restart(run.kill());
      if (run.setup.platform() != Platform.DAX_DEVICE) {
        run.resize(Setup.CAPACITY + 4096);
      }
      run.open().append(100);
    }
  },

  DELETE {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(100);
      client.close();
      run.delete();
    }
  },

  DELETE_WITH_ARCHIVE(setup -> setup.with(Archiving.TRIMMED)) {
    @Override
    void play(Run run, Client client) throws IOException {
      client.append(100);
      client.archiveNow();
      client.close();
      run.delete();
    }
  },

  KILL_IN_DELETION(setup -> setup.with(Archiving.TRIMMED)) {
    @Override
    void play(Run run, Client client) throws IOException {
      client.close();
      Path identity = Archive.identityFile(Setup.ARCHIVE);
      Disk disk = run.machine.host().disk();
      run.crashDuring(run::delete, _ -> !disk.exists(identity), run::kill);
      run.delete();
    }
  },

  /**
   * The page cache is lost without a reboot, and only a hole keeps a later commit out. It takes
   * several rounds for a power cut to fall between the two gap markers in each way.
   */
  CACHE_LOSS_BEHIND_HOLE(Setup::withClaims) {
    @Override
    void play(Run run, Client unused) throws IOException {
      for (int round = 0; round < 3; round++) {
        run.restart(StaleClaims.crash(run.setup, run.random.nextLong(), false));
        run.open();
      }
    }
  };

  private final UnaryOperator<Setup> needs;

  SmallHistory() {
    this(UnaryOperator.identity());
  }

  SmallHistory(UnaryOperator<Setup> needs) {
    this.needs = needs;
  }

  /** Does what comes before the history, and is not crashed. It leaves the log closed. */
  void prepare(Run run) throws IOException {
    run.open().close();
    run.restart(run.kill());
  }

  /** Plays the history on the open log; the client is null if {@link #prepare} made no log. */
  abstract void play(Run run, Client client) throws IOException;

  Setup adapt(Setup setup) {
    return needs.apply(setup);
  }

  /** Plays the history, with an observer of each step and of the end. */
  void explore(Run run, Consumer<Run> observer, Hook defect) throws IOException {
    prepare(run);
    Client client = run.ledger.logId == null ? null : run.open();
    run.observer = observer;
    run.defect = defect;
    play(run, client);
    observer.accept(run);
  }

  /** Stalls one writer for good. Those behind it finish, or wait, as their medium has it. */
  private static void writeBehindHole(Run run, Client client) throws IOException {
    client.append(10);
    run.stall(() -> client.append(300), step -> step.kind() == Kind.STORE);
    run.machine.start(() -> client.append(100));
    run.machine.start(() -> client.begin().append(100));
    run.machine.start(() -> client.append(100));
    run.machine.sleep(Setup.FLUSH_INTERVAL.toNanos());
  }

  private static boolean persists(Step step) {
    return step.kind() == Kind.FENCE || step.kind() == Kind.SYNC;
  }
}
