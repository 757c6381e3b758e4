package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.script.SqlMain;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Corners in which nvlog must do as the stock log does. */
@Homes.OnDisk
class StockBehaviourTest extends DerbyTest {
  @ParameterizedTest
  @ValueSource(strings = {"page-cache", "file"})
  void interruptedThreadMayDrainAndKeepsItsFlag(String medium) throws Exception {
    Sql sql = db.create("nvlogMedium=" + medium, NO_DRAIN).createT();
    db.logFactory().startNewLogFile(); // so that the next drain also creates a file
    Sql rolledBack = db.onNvlog().begin().insert(2);
    sql.begin().insert(1);

    Thread.currentThread().interrupt();
    rolledBack.rollback();
    sql.commit().call("CHECKPOINT_DATABASE");
    assertThat(Thread.interrupted()).isTrue();

    db.onNvlog().insert(3);
    db.crash();
    db.onNvlog().assertT(1, 3);
  }

  @Test
  void shutdownUnderLoadLosesNoCommit() throws Exception {
    Bank.createTables(db.create(PAGE_CACHE, SMALL_RING));
    Bank bank = Bank.open(db, 0).awaitCommits(200);

    db.shutDown(); // interrupts the tellers

    assertThat(bank.awaitFailures()).isNotEmpty();
    db.stopIfBooted(); // a teller that was in a rollback has stopped the engine
    Bank.audit(db.onNvlog(), bank.acknowledged());
  }

  @Test
  void inMemoryDatabaseIgnoresTheRing() throws Exception {
    String url = "jdbc:derby:memory:" + home.getFileName();

    new Sql(DriverManager.getConnection(url + ";create=true;" + db.ringAttribute()))
        .createT()
        .insert(1)
        .assertT(1);

    assertThat(db.ring()).doesNotExist();
    assertThatThrownBy(() -> DriverManager.getConnection(url + ";drop=true"))
        .hasMessageContaining("dropped");
  }

  @Test
  void readOnlyCopyOpensWithoutTheRingUnlessItHadCrashed() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    db.crash();
    String crashed = zip("crashed.zip");
    db.onNvlog();
    db.shutDown();
    String clean = zip("clean.zip");
    Files.delete(db.ring());

    assertThatThrownBy(() -> DriverManager.getConnection(crashed))
        .hasStackTraceContaining("from a writable folder");
    Sql sql = new Sql(DriverManager.getConnection(clean)).assertT(1);
    assertThatThrownBy(() -> sql.insert(2)).hasMessageContaining("read-only");
    assertThat(db.ring()).doesNotExist();
    assertThatThrownBy(() -> DriverManager.getConnection(clean + ";shutdown=true"))
        .hasMessageContaining("shutdown");
  }

  @Test
  void softUpgradeLeavesADatabaseThatTheOlderDerbyOpens() throws Exception {
    assertThat(
            onOlderDerby(db.url("create=true"), "CREATE TABLE T (N INT)", "INSERT INTO T VALUES 1"))
        .isEmpty();

    db.onNvlog(db.ringAttribute(), SMALL_RING, PAGE_CACHE, NO_DRAIN).insert(2);
    db.crash();
    db.onNvlog().insert(3);
    db.shutDown();
    assertThat(onOlderDerby(db.url(), "SELECT SUM(N) FROM T")).containsExactly("6");

    db.onNvlog("upgrade=true").insert(4);
    db.crash();
    db.onNvlog().assertT(1, 2, 3, 4);
    assertThat(db.logFactory().checkVersion(10, 17, null)).isTrue();
  }

  @Test
  void autoOnAnOrdinaryDiskIsFullyDurable() throws Exception {
    assumeTrue(!Files.getFileStore(home).type().equals("tmpfs"), "the temporary folder is tmpfs");

    db.create();

    assertThat(db.status().medium()).isEqualTo(Medium.FILE);
    assertThat(db.status().durability()).isEqualTo(Durability.POWER_LOSS);
  }

  @Test
  void durabilityTestSyncsNoLogFileAndStillOutlivesTheProcess() throws Exception {
    var syncs = new AtomicInteger();
    Storage.current =
        new WatchedStorage() {
          @Override
          void before(Operation operation, Path file) {
            syncs.addAndGet(operation == Operation.SYNC ? 1 : 0);
          }
        };

    Sql sql = withProperty("derby.system.durability", "test", () -> db.create(NO_DRAIN));
    sql.createT().call("CHECKPOINT_DATABASE").insert(1);

    assertThat(syncs).hasValue(0);
    assertThat(db.status().medium()).isEqualTo(Medium.PAGE_CACHE);
    db.crash();
    db.onNvlog().assertT(1);
    assertThat(db.status().medium()).isEqualTo(Medium.FILE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @DisabledOnOs(OS.WINDOWS)
  void logFilesGetThePermissionsOfDerbysOwnAndTheRingIsPrivate(boolean byDefault) throws Exception {
    withProperty(
        "derby.storage.useDefaultFilePermissions",
        String.valueOf(byDefault),
        () -> db.create(PAGE_CACHE).createT().call("BACKUP_DATABASE", home.resolve("backup")));

    String expected = permissions(db.logFolder().resolve("log.ctrl"));
    assertThat(byDefault || expected.equals("rw-------")).isTrue();
    for (Path folder : List.of(db.logFolder(), home.resolve("backup/db/log"))) {
      for (Path file : Folders.dataFiles(folder)) {
        assertThat(permissions(file)).as("%s", file).isEqualTo(expected);
      }
    }
    assertThat(permissions(db.ring())).isEqualTo("rw-------");
  }

  private static String permissions(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  /** Returns the URL of the database inside the archive. */
  private String zip(String name) throws IOException {
    Folders.zip(db.folder(), home.resolve(name));
    return "jdbc:derby:jar:(" + home.resolve(name) + ")db";
  }

  private List<String> onOlderDerby(Object... script) throws Exception {
    Path tests = Path.of(Child.locationOf(SqlMain.class));
    String classPath = tests + File.pathSeparator + tests.resolveSibling("older-derby/derby.jar");
    try (Child older = Child.start(home, classPath, List.of(), SqlMain.class.getName(), script)) {
      return older.awaitExit();
    }
  }
}
