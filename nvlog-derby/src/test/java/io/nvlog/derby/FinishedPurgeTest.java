package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinishedPurgeTest extends DerbyTest {
  private Sql sql;
  private long index;
  private AutoCloseable purge;

  /** Does what a thread has done that is stopped between letting go of the page and its commit. */
  @BeforeEach
  void purgeWithoutCommitting() throws Exception {
    sql = db.create(PAGE_CACHE, NO_DRAIN).run("CREATE TABLE W (V VARCHAR(900))");
    sql.run("CREATE INDEX BY_V ON W (V)");
    for (String letter : List.of("a", "m", "n", "z")) {
      insert(letter); // four fill the index's one page
    }
    sql.run("DELETE FROM W WHERE V LIKE 'n%'");
    index = RawStore.containerOf(sql, "BY_V");
    purge = RawStore.onFirstPage(db, index, page -> page.purgeAtSlot(3, 1, true));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void uncommittedPurgeStaysOnlyIfAnotherTransactionUsedTheRoom(boolean roomUsed) throws Exception {
    if (roomUsed) {
      insert("b");
    }
    db.crash();

    assertThat(letters(db.onNvlog())).isEqualTo(roomUsed ? "abmz" : "amz");
    assertDeadRows(db, roomUsed ? 0 : 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void backupAndFreezeWaitForThePurgeSoThatStockDerbyCanRecover(boolean freeze) throws Exception {
    Database copy = database(home.resolve("copies/db"), home.resolve("unused.ring"));
    insert("b");
    var copying =
        new FutureTask<>(
            () -> {
              if (!freeze) {
                return sql.call("BACKUP_DATABASE", copy.folder().getParent());
              }
              sql.call("FREEZE_DATABASE");
              Folders.copy(db.folder(), copy.folder());
              return sql.call("UNFREEZE_DATABASE");
            });
    Thread copier = Thread.ofPlatform().start(copying);
    while (!copying.isDone() && !isWaitingForRest(copier)) {
      Thread.sleep(1);
    }
    purge.close();
    copying.get();

    forgetNvlog(copy);
    assertThat(letters(copy.onStock())).isEqualTo("abmz");
    assertThat(copy.logFactory()).isNotInstanceOf(NvLogFactory.class);
    assertDeadRows(copy, 0);
  }

  @Test
  void backupGoesOnAfterSomeSecondsIfThePurgeNeverEnds() throws Exception {
    Database copy = database(home.resolve("copies/db"), home.resolve("copy.ring"));
    insert("b");
    int messagesBefore = nvlogMessages().size();

    sql.call("BACKUP_DATABASE", copy.folder().getParent());

    assertThat(nvlogMessages().stream().skip(messagesBefore))
        .anyMatch(
            line -> line.contains("stuck in a purge") && line.contains("check that it restores"));
    purge.close();
    sql.run("INSERT INTO W VALUES 'y'");
    assertThat(letters(sql)).isEqualTo("abmyz");
    assertThat(letters(copy.onNvlog(copy.ringAttribute()))).isEqualTo("abmz");
  }

  private void insert(String letter) throws SQLException {
    sql.run("INSERT INTO W VALUES (?)", letter.repeat(900));
  }

  private void assertDeadRows(Database database, int count) throws Exception {
    RawStore.onFirstPage(
        database,
        index,
        page -> assertThat(page.recordCount() - page.nonDeletedRecordCount()).isEqualTo(count));
  }

  private static String letters(Sql sql) throws SQLException {
    return String.join(
        "", sql.assertConsistent().strings("SELECT SUBSTR(V, 1, 1) FROM W ORDER BY V"));
  }

  private static boolean isWaitingForRest(Thread thread) {
    return Arrays.toString(thread.getStackTrace()).matches(".*parkNanos[^,]*, [^,]*atRest.*");
  }

  private static void forgetNvlog(Database database) throws Exception {
    Path file = database.folder().resolve("service.properties");
    Files.write(
        file,
        Files.readAllLines(file).stream().filter(line -> !line.startsWith("derby.nvlog")).toList());
  }
}
