import io.nvlog.Batch;
import io.nvlog.Durability;
import io.nvlog.LogRecord;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.internal.medium.Pmem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Recovers logs with nothing forced, checks every byte of them, and then writes until it is killed.
 * The rings are small and archived, so they wrap while the whole history stays readable.
 *
 * <p>Arguments: {@code load} or {@code verify}, the file of acknowledgements, a folder for
 * archives, and for each log its name, its path and the medium that {@code AUTO} should pick. The
 * system property {@code eadr} is what the guest's firmware says.
 */
final class RingWorkload {
  private static final int MAX_RECORD_LENGTH = 4096;

  private final long[] recovered = new long[Ledger.WRITERS];
  private int writerBeingRead;
  private int nextPart;

  private RingWorkload() {}

  public static void main(String[] args) throws IOException {
    for (int i = 3; i < args.length; i += 3) {
      String name = args[i];
      NvLog log =
          NvLog.builder(Path.of(args[i + 1]))
              .capacity(1 << 20)
              .archiveTo(Path.of(args[2], name))
              .fullTimeout(Duration.ofMinutes(5))
              .open();
      String medium = log.medium() + (log.usesLibpmem() ? "+libpmem" : "");
      if (!medium.equals(args[i + 2]) || log.durability() != Durability.POWER_LOSS) {
        throw new AssertionError(name + " should be on " + args[i + 2] + ", and is " + log);
      }
      if (log.usesLibpmem() && Pmem.hasAutoFlush() != Boolean.getBoolean("eadr")) {
        throw new AssertionError("libpmem and the firmware disagree about eADR");
      }

      RingWorkload workload = new RingWorkload();
      log.replay(workload::check);
      Ledger ledger = new Ledger(name, Path.of(args[1]));
      long laps = log.endLsn() / log.capacity();
      ledger.check(workload.recovered, medium + "; " + laps + " laps; " + log.recoveryReport());
      if (args[0].equals("load")) {
        ledger.startWriters(workload.recovered, (writer, number) -> commit(log, writer, number));
      } else {
        log.close();
      }
    }
  }

  /** Makes a third of the commits each by an append, a batch and a transaction. */
  private static void commit(NvLog log, int writer, long number) throws IOException {
    if (parts(number) == 1) {
      log.append(payload(writer, number, 0));
      return;
    }
    if (number % 2 == 0) {
      Batch batch = log.batch();
      for (int part = 0; part < parts(number); part++) {
        batch.add(payload(writer, number, part));
      }
      batch.commit();
      return;
    }
    try (Transaction transaction = log.begin()) {
      for (int part = 0; part < parts(number); part++) {
        transaction.append(payload(writer, number, part));
      }
      transaction.commit();
    }
  }

  /** A writer's transactions have to come whole, in order and without a gap. */
  private void check(LogRecord record) {
    if (nextPart == 0) {
      writerBeingRead = record.asByteBuffer().getInt();
    }
    long number = recovered[writerBeingRead] + 1;
    boolean last = nextPart == parts(number) - 1;
    if (!Arrays.equals(record.toByteArray(), payload(writerBeingRead, number, nextPart))
        || record.endsTransaction() != last) {
      throw new AssertionError(
          "%s is not part %d of commit %d of writer %d"
              .formatted(record, nextPart, number, writerBeingRead));
    }
    nextPart = last ? 0 : nextPart + 1;
    if (last) {
      recovered[writerBeingRead] = number;
    }
  }

  private static int parts(long number) {
    return 1 + (int) (number % 3);
  }

  private static byte[] payload(int writer, long number, int part) {
    SplittableRandom random = new SplittableRandom(number << 16 | writer << 8 | part);
    byte[] payload = new byte[random.nextInt(16, MAX_RECORD_LENGTH)];
    random.nextBytes(payload);
    ByteBuffer.wrap(payload).putInt(writer);
    return payload;
  }
}
