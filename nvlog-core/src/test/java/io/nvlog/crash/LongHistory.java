package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.crash.Client.Tx;
import io.nvlog.crash.Setup.Archiving;
import io.nvlog.crash.Setup.Platform;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFailedException;
import io.nvlog.error.NotWrittenException;
import io.nvlog.error.TooLargeException;
import io.nvlog.sim.Hook;
import io.nvlog.sim.InjectedFault;
import io.nvlog.sim.Machine;
import io.nvlog.sim.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * A random history: several processes in turn, each with several writers, a tail and its share of
 * disk errors, and each but the last cut off by a crash. One seed fixes all of it.
 */
final class LongHistory {
  private static final int[] LONGEST_RECORDS = {100, 300, 1500, 6000, 60_000, 250_000};

  private final Run run;
  private final Explorer explorer;
  private final SplittableRandom random;
  private final int longestRecord;

  private LongHistory(Run run, Explorer explorer) {
    this.run = run;
    this.explorer = explorer;
    this.random = run.random.split();
    this.longestRecord = LONGEST_RECORDS[random.nextInt(LONGEST_RECORDS.length)];
  }

  static Setup setup(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Archiving archiving = random.nextBoolean() ? Archiving.NONE : pick(Archiving.values(), random);
    return new Setup(
        pick(Platform.values(), random),
        pick(FlushPolicy.values(), random),
        archiving,
        random.nextBoolean());
  }

  static void explore(Run run, Explorer explorer) throws IOException {
    new LongHistory(run, explorer).play();
  }

  private static <T> T pick(T[] values, SplittableRandom random) {
    return values[random.nextInt(values.length)];
  }

  private void play() throws IOException {
    // An image costs as much as the log holds, so those of large records are taken less often.
    double imageChance = longestRecord > 10_000 ? 0.03 : 0.3;
    run.observer =
        _ -> {
          if (random.nextDouble() < imageChance) {
            explorer.crashOneWay(run);
          }
        };
    for (int left = random.nextInt(2, 8); left > 0; left--) {
      // Short lives end inside recovery.
      int[] stepsLeft = {random.nextInt(random.nextInt(4) == 0 ? 40 : 800)};
      Process process = new Process();
      run.faults = process;
      run.crashDuring(process::live, _ -> stepsLeft[0]-- == 0, () -> explorer.anyCrash(run));
      changeMedium();
    }
    run.open().close();
    explorer.crashOneWay(run);
  }

  /** Recovery has to go by how the last writer ran, and not by how the next one will. */
  private void changeMedium() {
    Setup old = run.setup;
    Platform platform = old.platform();
    if (platform.medium != Medium.PMEM && random.nextInt(4) == 0) {
      platform =
          pick(new Platform[] {Platform.FILE, Platform.PAGE_CACHE, Platform.EMULATED_PMEM}, random);
    }
    run.setup =
        new Setup(platform, pick(FlushPolicy.values(), random), old.archiving(), old.undo());
  }

  /**
   * One process. After its crash its threads unwind at will, so it shares nothing with the next.
   */
  private final class Process implements Hook {
    private final Machine machine = run.machine;
    private final Setup setup = run.setup;
    private final Ledger ledger = run.ledger;
    private final SplittableRandom dice = random.split();
    private final double ringFaultChance = dice.nextInt(4) == 0 ? 0.02 : 0;
    private final double archiveFaultChance = dice.nextInt(3) == 0 ? 0.2 : 0;
    private final int checkpointChance = dice.nextInt(3) == 0 ? 0 : 4;
    private final List<CompletableFuture<Long>> futures = new ArrayList<>();

    private Client client;
    private boolean ringFailed;
    private boolean failureSeen;
    private boolean checkpointing;

    @Override
    public Outcome before(Step step) {
      boolean inArchive = step.file().startsWith(Setup.ARCHIVE);
      if (!step.kind().canFail()
          || dice.nextDouble() >= (inArchive ? archiveFaultChance : ringFaultChance)) {
        return Outcome.PROCEED;
      }
      ringFailed |= !inArchive;
      return Outcome.FAIL;
    }

    void live() throws IOException {
      try {
        if (ledger.logId != null
            && setup.platform() != Platform.DAX_DEVICE
            && dice.nextInt(8) == 0) {
          resize();
        }
        client = run.open();
        work();
        if (ledger.closing != Ledger.Closing.NOT_BEGUN) {
          checkFutures();
          return;
        }
        if (ringFailed) {
          machine.sleep(Setup.FULL_TIMEOUT.toNanos()); // for the thread that met the error
          assertThrows(LogFailedException.class, () -> client.append(8), "promise 9");
        }
        if (dice.nextBoolean()) {
          client.close();
          checkFutures();
        }
      } catch (IOException e) {
        excuse(e);
      }
    }

    private void resize() throws IOException {
      try {
        run.resize(Setup.CAPACITY + 4096L * dice.nextInt(64));
      } catch (TooLargeException e) {
        // The log stays as it was, which the next open checks.
      }
    }

    private void work() {
      List<Machine.Task<?>> tasks = new ArrayList<>();
      for (int writers = dice.nextInt(1, 5); writers > 0; writers--) {
        tasks.add(new Writer()::write);
      }
      if (dice.nextBoolean()) {
        tasks.add(() -> attempt(() -> client.follow(50, Duration.ofMillis(3))));
      }
      if (dice.nextInt(4) == 0) {
        long delayNanos = dice.nextLong(Setup.FLUSH_INTERVAL.toNanos());
        tasks.add(
            () -> {
              machine.sleep(delayNanos);
              attempt(client::close);
            });
      }
      machine.runAll(tasks.toArray(Machine.Task<?>[]::new));
    }

    private void checkFutures() throws IOException {
      for (CompletableFuture<Long> future : futures) {
        Oracle.check(future.isDone(), "a future outlives the close");
        if (future.isCompletedExceptionally()) {
          throw new IOException(future.exceptionNow());
        }
      }
    }

    /** Returns false if the log has stopped. */
    private boolean attempt(Machine.Task<Exception> operation) throws Exception {
      try {
        operation.run();
      } catch (NotWrittenException e) {
        if (e instanceof LogClosedException) {
          Oracle.check(ledger.closing != Ledger.Closing.NOT_BEGUN, "nobody closed the log");
          return false;
        }
      } catch (IOException e) {
        excuse(e);
        failureSeen |= e instanceof LogFailedException;
        Oracle.check(ringFailed || !failureSeen, "an error of the archive stopped the log");
      }
      return !failureSeen;
    }

    private void excuse(IOException error) throws IOException {
      for (Throwable cause = error; cause != null; cause = cause.getCause()) {
        if (cause instanceof InjectedFault) {
          return;
        }
      }
      throw error;
    }

    private final class Writer {
      private final SplittableRandom own = dice.split();
      private final List<Tx> open = new ArrayList<>();

      void write() throws Exception {
        boolean running = true;
        for (int left = own.nextInt(60); left > 0 && running; left--) {
          running =
              attempt(own.nextBoolean() || open.isEmpty() ? this::useLog : this::useTransaction);
        }
      }

      private void useLog() throws IOException {
        int choice = own.nextInt(36 + checkpointChance);
        NvLog log = client.log;
        if (choice < 7) {
          client.append(length());
        } else if (choice < 12) {
          client.batch(lengths());
        } else if (choice < 14) {
          futures.add(client.batchAsync(lengths()));
        } else if (choice < 17) {
          futures.add(client.appendAsync(length()));
        } else if (choice < 31) {
          open.add(own.nextBoolean() ? client.beginUndoable() : client.begin());
          open.getLast().append(length());
        } else if (choice < 33) {
          client.flush(own.nextLong(log.endLsn() - 1000, log.endLsn() + 1));
        } else if (choice < 35) {
          machine.sleep(own.nextLong(2 * Setup.FLUSH_INTERVAL.toNanos()));
        } else if (choice >= 36) {
          checkpoint();
        } else if (setup.archiving() != Archiving.NONE) {
          client.archiveNow();
        }
      }

      private void checkpoint() throws IOException {
        if (!checkpointing) {
          checkpointing = true;
          long endLsn = client.log.endLsn();
          long lsn =
              own.nextBoolean() ? endLsn : own.nextLong(client.log.checkpointLsn(), endLsn + 1);
          int longest = own.nextInt(8) == 0 ? NvLog.MAX_CHECKPOINT_STATE : 600;
          client.checkpoint(lsn, own.nextBoolean() ? 0 : own.nextInt(longest + 1));
          checkpointing = false;
        }
      }

      private void useTransaction() throws IOException {
        int index = own.nextInt(open.size());
        Tx tx = open.get(index);
        int choice = own.nextInt(20);
        if (choice < 9) {
          tx.append(length());
        } else if (choice < 11) {
          tx.rollBackTo(own.nextInt(tx.liveRecords() + 1));
        } else if (choice < 12) {
          tx.walkBack();
        } else if (choice < 16) {
          open.remove(index).commit();
        } else if (choice < 18) {
          futures.add(open.remove(index).commitAsync());
        } else {
          open.remove(index).abort();
        }
      }

      private int[] lengths() {
        return IntStream.generate(this::length).limit(own.nextInt(1, 6)).toArray();
      }

      private int length() {
        return own.nextInt(Long.BYTES, own.nextBoolean() ? longestRecord : 100);
      }
    }
  }
}
