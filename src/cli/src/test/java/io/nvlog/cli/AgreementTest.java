package io.nvlog.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Batch;
import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.RecoveryReport;
import io.nvlog.Transaction;
import io.nvlog.engine.RawLog;
import io.nvlog.error.LogDamagedException;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.format.Superblock.Run;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Harms random frames of random logs, closed and crashed. Where the library opens the log, the tool
 * must reach its verdicts. Where it refuses, salvage must keep exactly the unharmed transactions.
 * {@code -Dnvlog.salvageRounds=N} runs more.
 */
class AgreementTest {
  private static final List<AtHole> CRASHES =
      List.of(
          AtHole.STOP, AtHole.STEP_OVER, AtHole.STEP_OVER_ON_SAME_BOOT, AtHole.STEP_OVER_CLAIMED);

  @TempDir Path folder;

  /** The transaction of each frame that may be harmed, by the frame's LSN. */
  private final Map<Long, Long> frames = new TreeMap<>();

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("nvlog.salvageRounds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theToolAgreesWithRecovery(long seed) throws IOException {
    var random = new SplittableRandom(seed);
    boolean crashed = seed % 3 != 0;
    boolean cuts = seed % 4 == 3;
    Path ring = write(random, crashed);
    List<LogRecord> all = Sample.replay(ring);
    // In a crashed log, frames of the first half are below the horizon.
    List<Long> lsns = List.copyOf(frames.keySet());
    int lowest = seed % 3 == 2 ? lsns.size() * 2 / 3 : 0;
    int bound = seed % 3 == 1 ? lsns.size() / 3 : lsns.size();
    List<Long> harmed =
        random.ints(3, lowest, bound).distinct().sorted().mapToObj(lsns::get).toList();
    for (long lsn : harmed) {
      Sample.harm(ring, lsn);
    }

    Path rescued = folder.resolve("rescued");
    Tool verify = Tool.run("verify", "--json", ring);
    Tool salvage = Tool.run("salvage", "--json", "--stop-at-damage=" + cuts, ring, rescued);
    if (seed % 3 == 2) {
      assertAgreesWithOpen(ring, verify.exits(0));
      assertThat(describe(Sample.replay(rescued))).isEqualTo(describe(Sample.replay(ring)));
      salvage.exits(0);
    } else {
      assertThatThrownBy(() -> Sample.replay(ring))
          .isInstanceOfSatisfying(
              LogDamagedException.class,
              e -> assertThat(verify.exits(1).numbers("damaged", "fromLsn")).startsWith(e.lsn()));
      assertLossesAreExact(all, harmed, cuts, salvage.exits(1), Sample.replay(rescued));
    }
    Tool.run("verify", rescued).exits(0);
  }

  private static void assertAgreesWithOpen(Path ring, Tool verify) throws IOException {
    try (NvLog log = Sample.builder(ring).openMode(OpenMode.READ_ONLY).open()) {
      RecoveryReport report = log.recoveryReport();
      var summary = verify.one("summary");
      assertThat(Tool.number(summary, "committedSinceCheckpoint"))
          .isEqualTo(report.committedTransactions());
      assertThat(Tool.number(summary, "unfinished")).isEqualTo(report.unfinishedTransactions());
      assertThat(Tool.number(summary, "droppedFrames")).isEqualTo(report.orphanedRecords());
      assertThat(verify.numbers("torn", "fromLsn"))
          .startsWith(report.droppedRanges().getFirst().fromLsn());
    }
  }

  private void assertLossesAreExact(
      List<LogRecord> all, List<Long> harmed, boolean cuts, Tool salvage, List<LogRecord> kept) {
    List<Long> hit = harmed.stream().map(frames::get).toList();
    long cutLsn = cuts ? harmed.getFirst() : Long.MAX_VALUE;
    List<LogRecord> expected =
        all.stream()
            .filter(record -> !hit.contains(record.transactionId()) && record.commitLsn() < cutLsn)
            .toList();
    assertThat(describe(kept)).isEqualTo(describe(expected));

    List<Long> named = salvage.numbers("lost", "tx");
    for (LogRecord record : all) {
      long id = record.transactionId();
      boolean leftNoTrace =
          frames.keySet().stream().filter(lsn -> frames.get(lsn) == id).allMatch(harmed::contains);
      if (expected.contains(record)) {
        assertThat(named).doesNotContain(id);
      } else if (!leftNoTrace && id < cutLsn) {
        assertThat(named).contains(id);
      }
    }
  }

  /** Interleaves transactions across the end of the ring. */
  private Path write(SplittableRandom random, boolean crashed) throws IOException {
    Path ring = Logs.ring(folder);
    Path image = folder.resolve("image");
    try (NvLog log = Sample.builder(ring).open()) {
      while (log.endLsn() < Logs.MIB - 30_000) {
        long room = Logs.MIB - 8000 - random.nextInt(9000) - log.endLsn();
        log.append(new byte[(int) Math.min(room, 250_000)]);
        log.checkpoint(log.endLsn());
      }
      Transaction[] open = new Transaction[3];
      Batch batch = log.batch();
      long[] ids = new long[open.length];
      for (int step = 0; step < 120; step++) {
        if (step == 60) {
          log.flush();
        }
        int slot = random.nextInt(open.length);
        byte[] payload = Logs.numbered(step, 4 + random.nextInt(400));
        int choice = random.nextInt(8);
        if (choice == 0) {
          long lsn = RawLog.of(log).insert(payload, 0, payload.length);
          frames.put(lsn, lsn);
        } else if (choice == 1) {
          long lsn = log.endLsn();
          batch.add(payload, 0, 4);
          batch.add(payload);
          batch.commit();
          frames.put(lsn, lsn);
        } else if (open[slot] == null) {
          open[slot] = log.begin();
          ids[slot] = open[slot].append(payload);
          frames.put(ids[slot], ids[slot]);
        } else if (choice < 5) {
          frames.put(open[slot].append(payload), ids[slot]);
        } else if (choice < 7) {
          frames.put(open[slot].commit(), ids[slot]);
          open[slot] = null;
        } else {
          open[slot].abort();
          open[slot] = null;
        }
      }
      log.flush();
      Files.copy(ring, image);
    }
    if (!crashed) {
      return ring;
    }
    var run =
        new Run(
            CRASHES.get(random.nextInt(CRASHES.size())),
            random.nextBoolean() ? Tool.DISK.bootId() : 0,
            0);
    RingBytes.editHeader(image, block -> block.withRun(run, block.archive()));
    return image;
  }

  private static List<String> describe(List<LogRecord> records) {
    List<String> lines = new ArrayList<>();
    for (LogRecord record : records) {
      lines.add(
          record.lsn() + " " + record.commitLsn() + " " + Arrays.hashCode(record.toByteArray()));
    }
    return lines;
  }
}
