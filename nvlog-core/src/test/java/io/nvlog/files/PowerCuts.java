package io.nvlog.files;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.error.LogFullException;
import io.nvlog.files.Subject.Archiving;
import io.nvlog.testing.Logs;
import io.nvlog.testing.LoopMount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * Cuts the power of a real file system under six busy logs, again and again. Four are written to,
 * on {@code FILE} and {@code PAGE_CACHE}, with and without an archive. One is resized over and
 * over, and the last stands for a series of new ones. The seed fixes the delays, but not the
 * kernel's timing.
 */
final class PowerCuts {
  private static final int CUTS_PER_LIFE = 8;
  private static final int PAGE = 4096;

  private final LoopMount disk;
  private final SplittableRandom random;
  private final Map<String, Long> counts = new TreeMap<>();
  private final List<Subject> written = new ArrayList<>();
  private final List<Subject> created = new ArrayList<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private final List<Thread> threads = new ArrayList<>();

  private Subject resized;
  private volatile boolean cutting;
  private volatile boolean cut;

  private interface Work {
    void run() throws IOException;
  }

  PowerCuts(LoopMount disk, long seed) {
    this.disk = disk;
    this.random = new SplittableRandom(seed);
  }

  /** Returns the counts of what happened. A broken promise throws. */
  Map<String, Long> run(int cuts) throws IOException, InterruptedException {
    for (int done = 0; done < cuts; done += CUTS_PER_LIFE) {
      Path home = Files.createDirectory(disk.root().resolve("logs"));
      disk.remount(); // which makes the folder durable
      written.clear();
      for (Medium medium : List.of(Medium.FILE, Medium.PAGE_CACHE)) {
        Archiving archiving = random.nextBoolean() ? Archiving.KEPT : Archiving.DELETED;
        written.add(new Subject(home.resolve(medium + "-plain"), medium, Archiving.NONE));
        written.add(new Subject(home.resolve(medium + "-" + archiving), medium, archiving));
      }
      resized = new Subject(home.resolve("resized"), Medium.FILE, Archiving.DELETED);
      for (int round = done; round < Math.min(cuts, done + CUTS_PER_LIFE); round++) {
        cutOnce(home);
      }
      for (Subject subject : written) {
        recover(subject).close();
      }
      Trees.delete(home);
    }
    return counts;
  }

  private void cutOnce(Path home) throws IOException, InterruptedException {
    List<NvLog> logs = new ArrayList<>();
    for (Subject subject : written) {
      logs.add(recover(subject));
    }
    cutting = false;
    cut = false;
    for (int i = 0; i < logs.size(); i++) {
      startWriters(written.get(i), logs.get(i));
    }
    repeat(this::resizeOnce);
    repeat(() -> createOne(home));
    Thread.sleep(random.nextInt(120));
    for (Subject subject : written) {
      if (subject.medium == Medium.PAGE_CACHE && random.nextBoolean()) {
        writeBackSomePages(subject.ring);
      }
    }
    cutting = true;
    try {
      disk.cutPower();
    } finally {
      cut = true;
      awaitThreads();
      logs.forEach(log -> start(log::close));
      awaitThreads();
    }
    assertThat(failures).isEmpty();
    disk.remount();
    count("cuts", 1);
    checkResizedAndCreated(home);
  }

  private void checkResizedAndCreated(Path home) throws IOException {
    recover(resized).close();
    for (Subject subject : created) {
      recover(subject).close();
      NvLog.delete(subject.ring);
    }
    created.clear();
    assertThat(home.toFile().list()).noneMatch(name -> name.matches("new-\\d+(.partial)?"));
  }

  private NvLog recover(Subject subject) throws IOException {
    NvLog log = subject.open();
    Subject.Findings findings = subject.check(log);
    count("commits checked on " + subject.medium, findings.survived());
    count("holes with whole records behind them", findings.hadHole() ? 1 : 0);
    if (findings.lost() > 0) {
      assertThat(findings.reported()).as("%s: the loss is reported", subject.ring).isTrue();
      count("PAGE_CACHE losses", 1);
    }
    return log;
  }

  private void startWriters(Subject subject, NvLog log) {
    for (int writer = 0; writer < 2; writer++) {
      boolean leads = writer == 0;
      SplittableRandom own = random.split();
      repeat(
          () -> {
            if (leads) {
              subject.checkpointIfDue(log);
            } else if (own.nextInt(200) == 0) {
              subject.flush(log);
            }
            subject.commit(log);
            LockSupport.parkNanos(own.nextInt(600_000));
          });
    }
  }

  private void resizeOnce() throws IOException {
    long capacity;
    try (NvLog log = resized.open()) {
      resized.commit(log);
      capacity = log.capacity();
    }
    try {
      NvLog.resize(resized.ring, capacity == Logs.MIB ? Logs.MIB + 16 * PAGE : Logs.MIB);
    } catch (IOException e) {
      count("cuts inside a resize", 1);
      throw e;
    }
  }

  private void createOne(Path home) throws IOException {
    Archiving archiving = Archiving.values()[created.size() % 2];
    var subject = new Subject(home.resolve("new-" + created.size()), Medium.FILE, archiving);
    created.add(subject);
    NvLog log;
    try {
      log = subject.open();
    } catch (IOException e) {
      count("cuts inside a creation", 1);
      throw e;
    }
    try (log) {
      subject.commit(log);
    }
  }

  /** The kernel may write back any page at any time, but seldom does so within a round. */
  private void writeBackSomePages(Path ring) throws IOException {
    try (Arena arena = Arena.ofConfined();
        FileChannel channel = FileChannel.open(ring, READ, WRITE)) {
      var file = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
      int step = random.nextInt(2, 40) * PAGE;
      for (long at = file.byteSize() - PAGE * random.nextLong(1, 3); at > 0; at -= step) {
        file.asSlice(at, PAGE).force();
      }
    }
  }

  private void repeat(Work work) {
    start(
        () -> {
          while (!cut) {
            try {
              work.run();
            } catch (LogFullException e) {
              // Nothing was written, and the next checkpoint makes room.
            }
          }
        });
  }

  /** Once the power is going, a call may fail, and the JVM may report a fault in a mapping. */
  private void start(Work work) {
    Runnable task =
        () -> {
          try {
            work.run();
          } catch (IOException | UncheckedIOException | InternalError e) {
            if (!cutting) {
              failures.add(e);
            }
          }
        };
    threads.add(
        Thread.ofPlatform()
            .daemon()
            .uncaughtExceptionHandler((_, e) -> failures.add(e))
            .start(task));
  }

  private void awaitThreads() throws InterruptedException {
    for (Thread thread : threads) {
      if (!thread.join(Duration.ofMinutes(1))) {
        var hang = new AssertionError("a call hangs after the cut");
        hang.setStackTrace(thread.getStackTrace());
        throw hang;
      }
    }
    threads.clear();
  }

  private synchronized void count(String what, long more) {
    counts.merge(what, more, Long::sum);
  }
}
