package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.FileMap;
import io.nvlog.derby.internal.drain.LogFileWriter;
import io.nvlog.derby.internal.drain.LogFolder;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.internal.record.RecordCodec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.apache.derby.iapi.services.io.ArrayInputStream;
import org.apache.derby.iapi.store.raw.Loggable;
import org.apache.derby.iapi.store.raw.ScanHandle;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.impl.store.raw.log.StreamLogScan;
import org.apache.derby.impl.store.raw.xact.EndXact;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Derby's own code reads what nvlog writes. */
class LogFilesTest extends DerbyTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "dataEncryption=true;bootPassword=the-password"})
  void recoveryAndRollbackStepOverAHoleOfSeveralFiles(String key) throws Exception {
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN, key, "nvlogCapacity=8m").createT();
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.logSwitchInterval", "100000");
    sql.run("CREATE TABLE W (V VARCHAR(30000))")
        .run("INSERT INTO W VALUES (?)", "w".repeat(30_000));
    db.shutDown();
    sql = db.onNvlog(key).insert(1);
    Sql undone = db.onNvlog().begin().insert(2);
    Sql vanishing = db.onNvlog().begin();
    long holeStart = db.status().undrainedBytes();
    for (int i = 0; i < 6; i++) {
      vanishing.run("UPDATE W SET V = ?", String.valueOf(i).repeat(30_000));
    }
    long holeEnd = db.status().undrainedBytes();
    undone.insert(3);
    sql.insert(4);
    byte[] filler = RecordCodec.of(((NvLogFactory) db.logFactory()).stock()).filler();
    db.crash();

    // Does what the next boot would, had the records of one writer never reached the ring.
    var folder = new LogFolder(db.logFolder(), new Storage(), true);
    Mark mark = MarkFile.read(folder);
    try (NvLog ring = NvLog.builder(db.ring()).openMode(OpenMode.READ_ONLY).open();
        var files = LogFileWriter.cutBackTo(mark.endInstant(), folder, filler);
        var markFile = MarkFile.open(folder)) {
      ring.scan(
          mark.lsn(),
          record -> {
            long distance = record.lsn() - mark.lsn();
            if (distance < holeStart || distance >= holeEnd) {
              files.append(
                  mark.map().instantOf(record.lsn()), record.toByteArray(), 0, record.length());
            }
          });
      files.sync();
      markFile.writeBoth(mark.withOpen(false));
    }

    assertThat(holeEnd - holeStart).isGreaterThan(300_000);
    sql = db.onNvlog(key).assertT(1, 4).assertConsistent();
    assertThat(sql.strings("SELECT V FROM W")).containsExactly("w".repeat(30_000));
  }

  @Test
  void rollbacksSpanFilesThatEndEarlyUnderLoad() throws Exception {
    Bank.createTables(db.create(PAGE_CACHE));
    Bank bank = Bank.open(db, 0);
    long firstFile = db.logFiles().last();

    for (int i = 0; i < 40; i++) {
      bank.awaitCommits(10);
      db.logFactory().startNewLogFile();
    }

    Set<Long> acknowledged = bank.close();
    db.crash();
    assertThat(db.logFiles().last()).isGreaterThanOrEqualTo(firstFile + 39);
    Bank.audit(db.onNvlog(), acknowledged);
  }

  @Test
  void bootGoesOnInTheLastFileUnlessThatWasEndedOrTheStockLogHasWritten() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN, SMALL_RING).createT().insert(1);
    db.shutDown();
    long file = db.logFiles().last();

    db.onNvlog("nvlogCapacity=2m").insert(2).call("CHECKPOINT_DATABASE"); // its LSNs start again
    assertThat(db.logFiles()).containsExactly(file);

    db.logFactory().startNewLogFile(); // as a backup does, whose copy a restore would put back
    db.crash();
    db.onNvlog().insert(3).call("CHECKPOINT_DATABASE");
    assertThat(db.logFiles()).containsExactly(file + 1);

    db.onNvlog().begin().insert(4);
    db.onNvlog().insert(5);
    db.crash();
    db.onNvlog().insert(6).call("CHECKPOINT_DATABASE"); // after the stock log's rollback
    assertThat(db.logFiles().first()).isGreaterThan(file + 1);
    db.crash();
    db.onNvlog().assertT(1, 2, 3, 5, 6);
  }

  /** The folder may have been copied since, or written with Derby's syncs turned off. */
  @Test
  void bootThatGoesOnInTheLastFileSyncsTheFolderBeforeTheMarkMoves() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN, SMALL_RING).createT();
    db.shutDown();
    List<String> synced = new CopyOnWriteArrayList<>();
    Storage.current =
        new WatchedStorage() {
          @Override
          void before(Operation operation, Path file) {
            if (operation == Operation.SYNC || operation == Operation.SYNC_FOLDER) {
              synced.add(file.getFileName().toString());
            }
          }
        };
    Sql sql = db.onNvlog();
    synced.clear();

    sql.insert(1).call("CHECKPOINT_DATABASE");

    assertThat(synced).startsWith("log" + db.logFiles().last() + ".dat", "log", MarkFile.NAME);
  }

  @Test
  void scansSeeRecordsThatWereOnlyInTheRing() throws Exception {
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).createT().insert(0).call("CHECKPOINT_DATABASE");
    LogInstant start = db.logFactory().getFirstUnflushedInstant();
    sql.insert(1, 2, 3);

    List<Object> committed = new ArrayList<>();
    ScanHandle commits = db.logFactory().openFlushedScan(start, Loggable.COMMIT);
    while (commits.next()) {
      assertThat(commits.getGroup() & Loggable.LAST).isNotZero();
      assertThat(start.lessThan(commits.getInstant())).isTrue();
      committed.add(commits.getTransactionId());
      assertThat(commits.getLoggable()).isInstanceOf(EndXact.class);
      assertThat(commits.getOptionalData().available()).isZero();
    }
    commits.close();

    assertThat(committed).hasSize(3).doesNotHaveDuplicates();
    int fromStart = count((StreamLogScan) db.logFactory().openForwardsFlushedScan(start));
    assertThat(fromStart).isGreaterThan(9);
    assertThat(count((StreamLogScan) db.logFactory().openForwardsScan(start, start))).isOne();
    assertThat(count((StreamLogScan) db.logFactory().openForwardsScan(null, null)))
        .isGreaterThan(fromStart);
  }

  @Test
  void tornMarkGivesWayToTheOneBefore() throws Exception {
    var folder = new LogFolder(home, new Storage(), true);
    var map = new FileMap(64, 3, 100_032);
    var older = new Mark(true, false, new UUID(1, 2), "ring é", map, 128, 7L << 32, 64, Map.of());
    Mark newer = older.advancedTo(4096, 8L << 32, 192, Map.of(5L, 7L << 32, 6L, 15L << 31));
    try (var file = MarkFile.open(folder)) {
      file.writeBoth(older);
    }
    byte[] before = Files.readAllBytes(home.resolve(MarkFile.NAME));
    try (var file = MarkFile.open(folder)) {
      file.write(newer);
    }
    byte[] after = Files.readAllBytes(home.resolve(MarkFile.NAME));
    assertThat(MarkFile.read(folder)).isEqualTo(newer);
    before = Arrays.copyOf(before, after.length);

    for (int i = 0; i < after.length; i++) {
      if (before[i] != after[i]) {
        byte[] torn = after.clone();
        torn[i] = before[i];
        Files.write(home.resolve(MarkFile.NAME), torn);
        assertThat(MarkFile.read(folder)).isEqualTo(older);
      }
    }
  }

  @Test
  void halfAllocatedPageIsNotWrittenUntilItsAllocationIsSynced() {
    var map = new FileMap(64, 3, 100_032);
    var mark = new Mark(true, false, new UUID(1, 2), "ring", map, 640, 900, 640, Map.of(5L, 500L));

    assertThat(LongStream.of(400, 500, 600, 900).filter(mark::coversPageAt))
        .containsExactly(400L, 600L);
  }

  private static int count(StreamLogScan scan) throws Exception {
    int count = 0;
    while (scan.getNextRecord(new ArrayInputStream(new byte[64]), null, 0) != null) {
      count++;
    }
    return count;
  }
}
