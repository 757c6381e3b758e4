package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TransactionTest extends DerbyTest {
  @Test
  void crashKeepsCommitsThatOnlyTheRingHasAndUndoesTheRest() throws Exception {
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    sql.begin().insert(2).rollback();
    Savepoint savepoint = sql.begin().insert(3).connection().setSavepoint();
    sql.insert(4).connection().rollback(savepoint);
    assertThatThrownBy(() -> sql.run("INSERT INTO T VALUES (5), (1)"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("23505"));
    sql.insert(6).commit().insert(7);
    db.onNvlog().begin().insert(8);
    assertThat(db.status().undrainedBytes()).isPositive();

    db.crash();

    db.onNvlog().assertT(1, 3, 6, 7).assertConsistent();
  }

  @Test
  void valuesAndTransactionsMayBeManyTimesTheRing() throws Exception {
    byte[] value = new byte[6 << 20];
    new Random(1).nextBytes(value);
    Sql sql = db.create(PAGE_CACHE, SMALL_RING);
    sql.run("CREATE TABLE B (N INT, V BLOB(10M))");
    insertBlob(sql, 1, value);
    insertBlob(sql.begin(), 2, value);
    sql.run("UPDATE B SET V = CAST(X'00' AS BLOB) WHERE N = 1").rollback();
    insertBlob(sql.begin(), 3, value);

    db.crash();

    sql = db.onNvlog().assertConsistent();
    assertThat(sql.numbers("SELECT N FROM B")).containsExactly(1L);
    ResultSet row = sql.connection().createStatement().executeQuery("SELECT V FROM B");
    row.next();
    assertThat(row.getBytes(1)).isEqualTo(value);
  }

  @Test
  void transactionOpenForManyLapsHoldsLogFilesButNotTheRing() throws Exception {
    Sql sql = db.create(PAGE_CACHE, SMALL_RING).createT();
    sql.run("CREATE TABLE WIDE (V VARCHAR(30000))").run("INSERT INTO WIDE VALUES ('')");
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.logSwitchInterval", "1048576");
    db.shutDown();
    sql = db.onNvlog();
    Sql rolledBack = db.onNvlog().begin().insert(1);
    Sql committed = db.onNvlog().begin().insert(2);
    db.onNvlog().begin().insert(3);
    sql.call("CHECKPOINT_DATABASE");
    long firstFile = db.logFiles().last();

    for (int i = 0; i < 150; i++) {
      sql.run("UPDATE WIDE SET V = ?", String.valueOf(i % 10).repeat(30_000));
    }
    sql.call("CHECKPOINT_DATABASE");
    assertThat(db.logFiles()).contains(firstFile).hasSizeGreaterThan(6);
    rolledBack.rollback();
    committed.commit();
    db.crash();

    db.onNvlog().assertT(2).call("CHECKPOINT_DATABASE");
    assertThat(db.logFiles()).hasSizeLessThan(3);
  }

  @Test
  void ddlImportAndCompressionRunDuringCheckpointsAndSurviveACrash() throws Exception {
    Path csv = home.resolve("rows.csv");
    Files.write(csv, IntStream.range(0, 3000).mapToObj(n -> n + "," + "x".repeat(99)).toList());
    Sql sql = db.create(PAGE_CACHE, SMALL_RING);
    Bank.createTables(sql);
    Bank bank = Bank.open(db, 0);
    Sql other = db.onNvlog();
    var checkpoints = new Repeater(() -> other.call("CHECKPOINT_DATABASE"));

    for (String table : new String[] {"A", "B", "C"}) {
      sql.run("CREATE TABLE " + table + " (N INT PRIMARY KEY, V VARCHAR(100))");
      sql.call("IMPORT_TABLE", "APP", table, csv, null, null, null, 1);
      sql.run("CREATE INDEX " + table + "_V ON " + table + " (V, N)");
      sql.run("DELETE FROM " + table + " WHERE N >= 1000");
    }
    sql.call("COMPRESS_TABLE", "APP", "A", 1);
    sql.call("INPLACE_COMPRESS_TABLE", "APP", "B", 1, 1, 1);
    sql.run("DROP TABLE C");
    sql.begin().run("DROP TABLE A").run("TRUNCATE TABLE B").rollback();
    checkpoints.stop();
    Set<Long> acknowledged = bank.close();
    sql.begin().run("CREATE TABLE D (N INT)");
    db.crash();

    sql = db.onNvlog();
    Bank.audit(sql, acknowledged);
    assertThat(sql.number("SELECT COUNT(*) FROM A JOIN B USING (N)")).isEqualTo(1000);
    assertThat(sql.strings("SELECT TABLENAME FROM SYS.SYSTABLES")).doesNotContain("C", "D");
  }

  @Test
  void logFilesFollowDerbysIntervalsAsTheyChange() throws Exception {
    Sql sql = db.create(PAGE_CACHE, "nvlogDrainLag=4ms");
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.checkpointInterval", "100000");
    db.shutDown();
    sql = db.onNvlog();
    Bank.createTables(sql); // asks for files of 100,000 bytes, from the next checkpoint on
    Bank bank = Bank.open(db, 0);

    long first = db.logFiles().last();
    while (db.logFiles().first() < first + 10) { // only checkpoints delete files
      bank.awaitCommits(100);
    }
    Set<Long> acknowledged = bank.close();
    db.crash();

    for (long number : db.logFiles()) {
      assertThat(Files.size(db.logFolder().resolve("log" + number + ".dat"))).isLessThan(140_000);
    }
    Bank.audit(db.onNvlog(), acknowledged);
  }

  private static void insertBlob(Sql sql, int key, byte[] value) throws SQLException {
    PreparedStatement insert = sql.connection().prepareStatement("INSERT INTO B VALUES (?, ?)");
    insert.setInt(1, key);
    insert.setBinaryStream(2, new ByteArrayInputStream(value), value.length);
    insert.executeUpdate();
  }
}
