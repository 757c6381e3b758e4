package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.script.SqlMain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest extends DerbyTest {
  private Path backups() {
    return home.resolve("backups");
  }

  private Path backup() {
    return backups().resolve("db");
  }

  @Test
  void onlineBackupUnderLoadRestoresOnNvlogAndOnStockDerby() throws Exception {
    Sql sql = db.create(PAGE_CACHE, SMALL_RING);
    Bank.createTables(sql);
    Bank bank = Bank.open(db, 0).awaitCommits(300);
    Set<Long> beforeBackup = bank.acknowledged();
    sql.call("BACKUP_DATABASE", backups());
    Set<Long> all = bank.awaitCommits(300).close();
    db.crash();

    Database copy = database("copy");
    assertThat((Throwable) copy.failure("createFrom=" + backup()))
        .hasMessageContainingAll("belongs to the database in " + db.folder(), "nvlog=<file>");
    Set<Long> inBackup =
        Bank.audit(copy.onNvlog("createFrom=" + backup(), copy.ringAttribute()), beforeBackup);
    assertThat(copy.isGuarded()).isTrue();
    Bank.audit(db.onNvlog(), all);

    db.crash();
    assertThat(Bank.audit(db.onNvlog("restoreFrom=" + backup()), beforeBackup)).isEqualTo(inBackup);
    db.onNvlog().createT().insert(1);
    db.crash();
    db.onNvlog().assertT(1);

    String onStock = database("stock").url("createFrom=" + backup());
    try (Child stock =
        Child.startStock(home, SqlMain.class, onStock, "SELECT COUNT(*) FROM TRANSFER")) {
      assertThat(stock.awaitExit()).containsExactly(String.valueOf(inBackup.size()));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rollForwardReachesTheCommitsThatOnlyTheRingHas(boolean onLogDevice) throws Exception {
    String device = onLogDevice ? "logDevice=" + home.resolve("device") : "";
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN, device);
    Bank.createTables(sql.createT());
    Bank bank = Bank.open(db, 0).awaitCommits(100);
    sql.call("BACKUP_DATABASE_AND_ENABLE_LOG_ARCHIVE_MODE", backups(), 1);
    bank.awaitCommits(300).close();
    Set<Long> acknowledged = bank.acknowledged();
    db.shutDown();
    db.onNvlog().call("CHECKPOINT_DATABASE").insert(1);
    assertThat(db.status().undrainedBytes()).isPositive();
    db.crash();
    Folders.delete(onLogDevice ? db.folder() : db.folder().resolve("seg0"));

    sql = db.onNvlog("rollForwardRecoveryFrom=" + backup(), device).assertT(1);

    Bank.audit(sql, acknowledged);
    assertThat(ServiceProperties.isGuarded(ServiceProperties.read(new DatabaseFolder(backup()))))
        .isTrue();
    sql.insert(2);
    db.crash();
    db.onNvlog().assertT(1, 2);
  }

  @Test
  void rollForwardFromABackupOlderThanTheRingStillTakesItsTail() throws Exception {
    db.onStock("create=true")
        .createT()
        .call("BACKUP_DATABASE_AND_ENABLE_LOG_ARCHIVE_MODE", backups(), 0);
    db.shutDown();
    db.onNvlog(db.ringAttribute(), SMALL_RING, PAGE_CACHE, NO_DRAIN).insert(1);
    db.crash();

    db.onStock("rollForwardRecoveryFrom=" + backup()).assertT(1);
  }

  @Test
  void archiveModeKeepsLogFilesUntilToldToDeleteThem() throws Exception {
    Sql sql = db.create(PAGE_CACHE).createT().insert(1);
    sql.call("BACKUP_DATABASE_AND_ENABLE_LOG_ARCHIVE_MODE", backups(), 0).insert(2);
    sql.call("BACKUP_DATABASE", home.resolve("later")).call("CHECKPOINT_DATABASE");
    assertThat(db.logFiles()).hasSizeGreaterThan(2);
    db.shutDown();
    assertThat(db.logFiles()).hasSizeGreaterThan(2);

    db.onNvlog().call("DISABLE_LOG_ARCHIVE_MODE", 1);

    assertThat(db.logFiles()).hasSizeLessThan(3);
    Database restored = database("restored");
    restored.onNvlog("createFrom=" + backup(), restored.ringAttribute()).assertT(1);
  }

  @Test
  void frozenFolderIsAStockDatabaseAndCommitsWaitForTheThaw() throws Exception {
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    Sql other = db.onNvlog();
    sql.call("FREEZE_DATABASE");
    var commit = new FutureTask<>(() -> other.insert(2));
    Thread committer = Thread.ofPlatform().start(commit);
    while (committer.getState() != Thread.State.WAITING && !commit.isDone()) {
      Thread.sleep(1);
    }

    Database copy = database("copy");
    Folders.copy(db.folder(), copy.folder());
    assertThat(commit).isNotDone();
    sql.call("UNFREEZE_DATABASE");
    commit.get();
    db.crash();

    assertThat(copy.isGuarded()).isFalse();
    copy.onStock("nvlogDetach=true").assertT(1);
    assertThat(db.isGuarded()).isTrue();
    db.onNvlog().assertT(1, 2);
  }

  @Test
  void crashWhileFrozenNeedsNoRing() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1).call("FREEZE_DATABASE");
    db.crash();
    Files.delete(db.ring());

    db.onNvlog().assertT(1);
  }

  @Test
  void logDeviceHoldsTheMarkBesideTheLogFiles() throws Exception {
    Path device = home.resolve("device");
    db.create(PAGE_CACHE, NO_DRAIN, "logDevice=" + device).createT().insert(1);
    db.onNvlog().call("BACKUP_DATABASE", backups()).insert(2);
    db.crash();

    db.onNvlog().assertT(1, 2);
    assertThat(device.resolve("log").resolve(MarkFile.NAME)).exists();
    assertThat(db.logFolder()).doesNotExist();
    db.crash();
    assertThat(db.onNvlog("restoreFrom=" + backup()).numbers("SELECT N FROM T"))
        .isEqualTo(List.of(1L));
  }
}
