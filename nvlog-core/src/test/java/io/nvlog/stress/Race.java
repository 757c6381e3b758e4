package io.nvlog.stress;

import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.error.LogClosedException;
import io.nvlog.error.LogFailedException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The scenarios: each prepares a log, and names what its threads then do at once. */
enum Race {
  /** On a new log, both writers also have to raise the limit. */
  RESERVATION(Medium.PMEM, 2, rig -> List.of(() -> rig.append(1), () -> rig.append(30))),

  WATERMARKS(Medium.PMEM, 2, rig -> warm(rig, () -> rig.append(1), rig::flush)),

  /**
   * The flusher copies a transaction's buffer while its owner adds to it, commits and reuses it.
   */
  FLUSHER_HAND_OVER(
      Medium.PMEM,
      2,
      rig ->
          warm(
              rig,
              () -> {
                rig.begin(1).append(30).commit();
                rig.begin(100).commit();
              },
              rig::flush)),

  /** The head must pass neither an open transaction nor a thread that is still copying. */
  CHECKPOINT(
      Medium.PMEM,
      2,
      rig -> warm(rig, () -> rig.begin(1).commit(), () -> rig.log.checkpoint(rig.log.endLsn()))),

  GROUP_COMMIT(
      Medium.FILE,
      3,
      rig -> warm(rig, () -> rig.append(1), () -> rig.append(2), () -> rig.append(3))),

  TAIL_ON_PMEM(Medium.PMEM, 2, Race::tail),

  TAIL_ON_FILE(Medium.FILE, 2, Race::tail),

  CLOSE_ON_PMEM(Medium.PMEM, 2, Race::close),

  CLOSE_ON_FILE(Medium.FILE, 2, Race::close),

  /** A writer fails after reserving. Nobody may take its hole for written. */
  FAILED_WRITER(
      Medium.FILE,
      2,
      rig -> {
        List<Step> steps =
            warm(
                rig,
                unless(LogFailedException.class, () -> rig.append(1)),
                unless(LogFailedException.class, () -> rig.append(2)));
        rig.memory.failNextStore();
        return steps;
      });

  final Medium medium;
  final int threads;
  final Script script;

  interface Step {
    void run() throws Exception;
  }

  interface Script {
    List<Step> prepare(Rig rig) throws IOException;
  }

  Race(Medium medium, int threads, Script script) {
    this.medium = medium;
    this.threads = threads;
    this.script = script;
  }

  /** Raises the limit first, so that the search is spent on the race itself. */
  private static List<Step> warm(Rig rig, Step... steps) throws IOException {
    rig.append(9);
    return List.of(steps);
  }

  private static List<Step> tail(Rig rig) throws IOException {
    rig.append(9);
    LogTail tail = rig.log.tail(rig.log.endLsn());
    Step follow =
        () ->
            tail.poll(
                Duration.ofDays(1),
                record ->
                    Rig.check(
                        rig.memory.isStable(record.lsn(), record.lsn() + 1),
                        "a tail saw a commit that a crash could take back"));
    return List.of(() -> rig.append(1), follow);
  }

  private static List<Step> close(Rig rig) throws IOException {
    return warm(rig, unless(LogClosedException.class, () -> rig.begin(1).commit()), rig.log::close);
  }

  private static Step unless(Class<? extends IOException> expected, Step step) {
    return () -> {
      try {
        step.run();
      } catch (IOException e) {
        if (!expected.isInstance(e)) {
          throw e;
        }
      }
    };
  }
}
