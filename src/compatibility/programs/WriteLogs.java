import io.nvlog.FlushPolicy;
import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.error.MediumUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Writes a log into a folder such as {@code FILE-kept-crashed} for each medium, each kind of
 * archive and each ending, and then halts. Beside each, the file {@code committed} has a line for
 * each record that a replay must give: its LSN, its commit's LSN and a hash of its payload.
 */
public final class WriteLogs {
  private static final int CAPACITY = 1 << 20;
  private static final Random RANDOM = new Random(1);

  private WriteLogs() {}

  public static void main(String[] args) throws IOException {
    for (Medium medium : List.of(Medium.FILE, Medium.PAGE_CACHE, Medium.EMULATED_PMEM)) {
      try {
        for (String archive : List.of("none", "plain", "kept")) {
          for (String ending : List.of("closed", "crashed")) {
            Path folder = Path.of(args[0], medium + "-" + archive + "-" + ending);
            write(Files.createDirectory(folder), medium, archive, ending.equals("closed"));
          }
        }
      } catch (MediumUnavailableException _) {
        IO.println(medium + " is unavailable");
      }
    }
    leaveALoser(Path.of(args[0], "aries"));
    Runtime.getRuntime().halt(0);
  }

  private static void write(Path folder, Medium medium, String archive, boolean close)
      throws IOException {
    NvLogBuilder builder = NvLog.builder(folder.resolve("log")).medium(medium).capacity(CAPACITY);
    if (!archive.equals("none")) {
      builder.archiveTo(folder.resolve("archive")).keepArchive(archive.equals("kept"));
    }
    NvLog log = builder.open();
    var committed = new ArrayList<String>();
    while (log.endLsn() < 2.5 * CAPACITY) {
      if (archive.equals("none") && log.freeBytes() < CAPACITY / 4) {
        log.checkpoint(log.endLsn(), new byte[] {42});
        committed.clear();
      }
      byte[] payload = payload();
      long lsn = log.append(payload);
      committed.add(lsn + " " + lsn + " " + Arrays.hashCode(payload));
      committed.addAll(transaction(log));
    }
    log.begin().append(payload()); // never committed
    log.flush();
    Files.write(folder.resolve("committed"), committed);
    if (close) {
      log.close();
    }
  }

  /** Keeps two records, rolls one back between them, and now and then aborts. */
  private static List<String> transaction(NvLog log) throws IOException {
    try (Transaction transaction = log.begin()) {
      byte[] first = payload();
      byte[] last = payload();
      long firstLsn = transaction.append(first);
      long savepoint = transaction.savepoint();
      transaction.append(payload());
      transaction.rollbackTo(savepoint);
      long lastLsn = transaction.append(last);
      if (RANDOM.nextInt(4) == 0) {
        return List.of();
      }
      long commit = transaction.commit();
      return List.of(
          firstLsn + " " + commit + " " + Arrays.hashCode(first),
          lastLsn + " " + commit + " " + Arrays.hashCode(last));
    }
  }

  /** The record 1 is committed, and 2 and 3 are left for recovery to undo. */
  private static void leaveALoser(Path file) throws IOException {
    NvLog log = NvLog.builder(file).capacity(CAPACITY).flushPolicy(FlushPolicy.ON_INSERT).open();
    AriesLog aries =
        AriesLog.recover(
            log,
            new AriesHandler() {
              @Override
              public void redo(LogRecord record) {}

              @Override
              public void undo(LogRecord record, Compensation compensation) {}
            });
    Transaction winner = aries.begin();
    Transaction loser = aries.begin();
    winner.append(new byte[] {1});
    loser.append(new byte[] {2});
    winner.commit();
    loser.append(new byte[] {3});
  }

  private static byte[] payload() {
    byte[] payload = new byte[RANDOM.nextInt(RANDOM.nextBoolean() ? 100 : 30_000)];
    RANDOM.nextBytes(payload);
    return payload;
  }
}
