package io.nvlog.crash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.nvlog.FlushPolicy;
import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.internal.format.Superblock;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** Starts one {@link Victim} after another on a real log, kills each, and checks what it left. */
final class Killer {
  private static final int KILLED = 128 + 9;

  private final Path folder;
  private final Medium medium;
  private final boolean archives;
  private final SplittableRandom random;

  /** The number of each transaction that was acknowledged or recovered, by its commit LSN. */
  private final NavigableMap<Long, Long> owed = new TreeMap<>();

  /** For each writer of the last victim, the one transaction that it may have had under way. */
  private final Map<Long, Long> underWay = new HashMap<>();

  private long highestCheckpointLsn = Superblock.FIRST_LSN;
  private int lives;
  private long acknowledged;

  Killer(Path folder, Medium medium, long seed) {
    this.folder = folder;
    this.medium = medium;
    this.archives = seed % 2 == 1;
    this.random = new SplittableRandom(seed);
  }

  /** Returns how many commits the victims have reported. */
  long acknowledged() {
    return acknowledged;
  }

  /**
   * Kills a victim in mid-write, or with {@code whileOpening} as it creates or recovers the log.
   */
  void killOne(boolean whileOpening) throws IOException, InterruptedException {
    underWay.clear();
    for (int writer = 0; writer < Victim.WRITERS; writer++) {
      expect(Victim.firstNumber(lives, writer));
    }
    Process victim = start();
    try (BufferedReader lines = victim.inputReader()) {
      int linesLeft = whileOpening ? 1 : random.nextInt(2, 1200);
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        note(line);
        if (--linesLeft == 0) {
          LockSupport.parkNanos(random.nextLong(whileOpening ? 300_000_000 : 1_000_000));
          victim.toHandle().destroyForcibly(); // the process's own method would close the pipe too
        }
      }
      assertEquals(KILLED, victim.waitFor(), "the victim ended by itself");
    } finally {
      victim.destroyForcibly();
    }
    lives++;
    if (!owed.isEmpty() || Files.exists(Victim.ring(folder))) {
      check();
    }
  }

  private Process start() throws IOException {
    FlushPolicy policy = FlushPolicy.values()[lives % FlushPolicy.values().length];
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Victim.class.getName(),
            folder.toString(),
            medium.name(),
            policy.name(),
            String.valueOf(archives),
            String.valueOf(lives))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private void expect(long number) {
    underWay.put(number >>> Integer.SIZE, number);
  }

  private void note(String line) {
    String[] words = line.split(" ");
    long number = Long.parseLong(words[1]);
    long lsn = Long.parseLong(words[2]);
    if (line.charAt(0) == Victim.CHECKPOINTING) {
      highestCheckpointLsn = Math.max(highestCheckpointLsn, lsn);
    } else if (line.charAt(0) == Victim.COMMITTED) {
      assertEquals(null, owed.put(lsn, number), "an LSN was given out twice");
      expect(number + 1);
      acknowledged++;
    }
  }

  /** Read-only, so that the next victim has to recover the log itself, to the same verdict. */
  private void check() throws IOException {
    try (NvLog log = Victim.builder(folder, medium, archives).openMode(OpenMode.READ_ONLY).open()) {
      assertTrue(log.checkpointLsn() <= highestCheckpointLsn, "nobody took this checkpoint");
      owed.headMap(log.checkpointLsn()).clear();
      List<Map.Entry<Long, Long>> found = new ArrayList<>();
      log.replay(Oracle.byTransaction(new ArrayList<>(), records -> found.add(recognize(records))));
      for (Map.Entry<Long, Long> commit : found) {
        if (underWay.values().remove(commit.getValue())) {
          owed.put(commit.getKey(), commit.getValue());
        }
      }
      assertEquals(List.copyOf(owed.entrySet()), found);
    }
  }

  private static Map.Entry<Long, Long> recognize(List<LogRecord> records) {
    long number = records.getFirst().asByteBuffer().getLong();
    assertArrayEquals(
        Victim.records(number), records.stream().map(LogRecord::toByteArray).toArray());
    return Map.entry(records.getFirst().commitLsn(), number);
  }
}
