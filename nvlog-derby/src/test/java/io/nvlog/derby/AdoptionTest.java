package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.script.SqlMain;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.util.List;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.junit.jupiter.api.Test;

class AdoptionTest extends DerbyTest {
  @Test
  void killedStockDatabaseTakesNvlogAndStockDerbyIsKeptOutOnlyUntilACleanShutdown()
      throws Exception {
    Object[] script = {
      db.url("create=true"), "CREATE TABLE T (N INT)", "INSERT INTO T VALUES 1", "wait"
    };
    try (Child stock = Child.startStock(home, SqlMain.class, script)) {
      stock.await(1, "waiting").kill();
    }
    db.onNvlog(db.ringAttribute(), SMALL_RING, PAGE_CACHE, NO_DRAIN).assertT(1).insert(2);
    db.crash();

    var before = Folders.checksums(db.folder());
    assertThat(String.join("\n", onStockDerby(db.url())))
        .contains("XJ040", "AddTheNvlogDerbyJarToRecoverThisDatabase");
    assertThat(Folders.checksums(db.folder())).isEqualTo(before);

    db.onNvlog().insert(3);
    db.shutDown();
    assertThat(onStockDerby(db.url(), "INSERT INTO T VALUES 4", "SELECT SUM(N) FROM T"))
        .containsExactly("10");
    db.onNvlog().assertT(1, 2, 3, 4);
  }

  @Test
  void databaseThatHasNotOptedInGetsTheStockLogAndNoStatus() throws Exception {
    Sql sql = db.onStock("create=true").run(NvLogStatus.CREATE_FUNCTION);

    assertThat(db.logFactory()).isInstanceOf(LogToFile.class);
    assertThat(sql.strings(NvLogStatus.QUERY)).isEmpty();
  }

  @Test
  void detachingRecoversFirstAndLeavesNoTrace() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    db.crash();

    db.onStock(db.ringAttribute(), "nvlogDetach=TRUE").assertT(1).insert(2);
    db.shutDown();

    assertThat(db.ring()).doesNotExist();
    assertThat(db.logFolder().resolve(MarkFile.NAME)).doesNotExist();
    assertThat(db.folder().resolve("service.properties")).content().doesNotContain("derby.nvlog");
    db.onStock().assertT(1, 2);
    assertThat(db.logFactory()).isInstanceOf(LogToFile.class);
  }

  @Test
  void settingsPersistUntilAUrlChangesThem() throws Exception {
    db.onNvlog("create=true", db.ringAttribute(), "nvlogMedium=Page_Cache", "NVLOGCAPACITY=2 MB")
        .createT()
        .insert(1);
    db.shutDown();
    db.onNvlog();
    assertRing(db, Medium.PAGE_CACHE, 2 << 20);
    db.shutDown();

    Database moved = database(db.folder(), home.resolve("moved.ring"));
    moved.onNvlog(moved.ringAttribute(), "nvlogMedium=FILE").insert(2);
    assertThat(db.ring()).doesNotExist();
    moved.crash();
    moved.onNvlog("nvlogCapacity=3MiB").insert(3);
    moved.shutDown();

    Files.delete(moved.ring());
    moved.onNvlog().assertT(1, 2, 3);
    assertRing(moved, Medium.FILE, 3 << 20);
  }

  @Test
  void crashedDatabaseAndItsRingMayBothBeMoved() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    db.crash();
    Database renamed = database(home.resolve("renamed"), db.ring());
    Files.move(db.folder(), renamed.folder());
    renamed.onNvlog().assertT(1).insert(2);
    renamed.crash();

    Database elsewhere = database(renamed.folder(), home.resolve("elsewhere.ring"));
    Files.move(renamed.ring(), elsewhere.ring());
    elsewhere.onNvlog(elsewhere.ringAttribute()).assertT(1, 2);
  }

  @Test
  void ringInsideTheFolderIsCopiedWithIt() throws Exception {
    db = database(db.folder(), db.folder().resolve("ring"));
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    db.crash();
    Database copy = database("copy");
    Folders.copy(db.folder(), copy.folder());

    copy.onNvlog().insert(2).assertT(1, 2);
    db.onNvlog().assertT(1);
    assertThat(copy.status().ring()).isEqualTo(copy.folder().resolve("ring"));
  }

  @Test
  void ringOfADeletedDatabaseIsReusedIfThatWasShutDown() throws Exception {
    db.create(PAGE_CACHE).createT().insert(1);
    db.shutDown();
    Folders.delete(db.folder());

    db.create(PAGE_CACHE).createT().assertT();
  }

  @Test
  void statusTellsTheMediumTheFillAndTheLag() throws Exception {
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).run(NvLogStatus.CREATE_FUNCTION).createT().insert(1);

    ResultSet row = sql.connection().createStatement().executeQuery(NvLogStatus.QUERY);

    assertThat(row.next()).isTrue();
    assertThat(row.getString("RING")).isEqualTo(db.ring().toString());
    assertThat(row.getString("MEDIUM")).isEqualTo("PAGE_CACHE");
    assertThat(row.getString("DURABILITY")).isEqualTo("PROCESS_CRASH");
    assertThat(row.getBoolean("LIBPMEM")).isFalse();
    assertThat(row.getLong("CAPACITY_BYTES")).isEqualTo(4 << 20);
    assertThat(row.getLong("UNDRAINED_BYTES")).isBetween(1L, row.getLong("USED_BYTES"));
    assertThat(row.next()).isFalse();
    sql.call("CHECKPOINT_DATABASE");
    assertThat(sql.number("SELECT UNDRAINED_BYTES + DRAIN_LAG_MILLIS FROM TABLE(NVLOG_STATUS()) S"))
        .isZero();
  }

  private static void assertRing(Database database, Medium medium, long capacity) {
    assertThat(database.status())
        .extracting("ring", "medium", "capacityBytes")
        .containsExactly(database.ring(), medium, capacity);
  }

  private List<String> onStockDerby(Object... script) throws Exception {
    try (Child stock = Child.startStock(home, SqlMain.class, script)) {
      return stock.awaitExit();
    }
  }
}
