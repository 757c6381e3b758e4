package io.nvlog.crash;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Transaction;
import io.nvlog.error.LogFullException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * A JVM that writes until it is killed. It reports each event in one unbuffered line, as a letter
 * and two numbers. A transaction's number fixes its records, and a writer's numbers are
 * consecutive.
 */
final class Victim {
  static final int WRITERS = 3;

  static final char OPENING = 'O';
  static final char COMMITTED = 'C';
  static final char CHECKPOINTING = 'K';

  private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);

  private Victim() {}

  /**
   * Takes the folder, the medium, the policy, whether to archive, and which life of the log this
   * is.
   */
  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler((_, e) -> die(e));
    NvLogBuilder builder =
        builder(Path.of(args[0]), Medium.valueOf(args[1]), Boolean.parseBoolean(args[3]))
            .flushPolicy(FlushPolicy.valueOf(args[2]))
            .flushInterval(Duration.ofMillis(5))
            .fullTimeout(Duration.ofMinutes(1))
            .onCheckpointNeeded(0.5, Victim::checkpoint);
    report(OPENING, 0, 0);
    NvLog log = builder.open();
    for (int writer = 0; writer < WRITERS; writer++) {
      long first = firstNumber(Integer.parseInt(args[4]), writer);
      new Thread(() -> write(log, first)).start();
    }
    // The pipe closes if the test dies, and then nobody is left to kill this process.
    System.in.read();
    Runtime.getRuntime().halt(1);
  }

  static NvLogBuilder builder(Path folder, Medium medium, boolean archives) {
    NvLogBuilder builder = NvLog.builder(ring(folder)).capacity(1 << 20).medium(medium);
    return archives ? builder.archiveTo(folder.resolve("archive")) : builder;
  }

  static Path ring(Path folder) {
    return folder.resolve("ring");
  }

  static long firstNumber(int life, int writer) {
    return (long) (life * WRITERS + writer + 1) << Integer.SIZE;
  }

  static byte[][] records(long number) {
    SplittableRandom random = new SplittableRandom(number);
    byte[][] records = new byte[random.nextInt(1, 5)][];
    for (int i = 0; i < records.length; i++) {
      records[i] = new byte[random.nextInt(Long.BYTES, random.nextInt(8) == 0 ? 20_000 : 500)];
      random.nextBytes(records[i]);
      ByteBuffer.wrap(records[i]).putLong(number);
    }
    return records;
  }

  private static void write(NvLog log, long first) {
    try {
      for (long number = first; ; number++) {
        if (number % 7 == 0) {
          try (Transaction aborted = log.begin()) {
            aborted.append(new byte[100]);
          }
        }
        report(COMMITTED, number, commit(log, records(number)));
      }
    } catch (IOException e) {
      die(e);
    }
  }

  private static long commit(NvLog log, byte[][] records) throws IOException {
    if (records.length == 1) {
      return log.append(records[0]);
    }
    while (true) {
      try (Transaction tx = log.begin()) {
        for (byte[] record : records) {
          tx.append(record);
        }
        return records.length == 2 ? tx.commitAsync().join() : tx.commit();
      } catch (LogFullException e) {
        if (!e.getMessage().contains("since this transaction began")) {
          throw e; // not just a writer that lost its core for a whole lap
        }
      }
    }
  }

  /**
   * Keeps the newest part, so that a kill has something to lose. If that frees nothing, the part
   * has the commit of a stalled writer, which holds the whole ring.
   */
  private static void checkpoint(NvLog log) throws IOException {
    long keptLsn = log.endLsn() - log.capacity() / 4;
    long lsn = keptLsn > log.checkpointLsn() ? keptLsn : log.endLsn();
    report(CHECKPOINTING, 0, lsn);
    log.checkpoint(lsn);
  }

  private static void report(char event, long number, long lsn) throws IOException {
    StringBuilder line =
        new StringBuilder().append(event).append(' ').append(number).append(' ').append(lsn);
    OUT.write(line.append('\n').toString().getBytes(US_ASCII));
  }

  private static void die(Throwable cause) {
    cause.printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
