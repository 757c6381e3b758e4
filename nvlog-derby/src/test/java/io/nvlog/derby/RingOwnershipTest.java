package io.nvlog.derby;

import static io.nvlog.derby.Database.ACCEPT_LOSS;
import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.derby.script.SqlMain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No file is deleted or reused while anything, wherever it now is, could need what is in it. */
class RingOwnershipTest extends DerbyTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherApplicationsLogIsLeftAloneHoweverEmpty(boolean used) throws Exception {
    Path archive = home.resolve("archive");
    var builder = NvLog.builder(db.ring()).capacity(1 << 20);
    try (NvLog log = (used ? builder.archiveTo(archive) : builder).open()) {
      if (used) {
        log.append(new byte[100]);
        log.checkpoint(log.endLsn(), new byte[0]);
      }
    }
    Database existing = database("existing");
    existing.onStock("create=true");
    existing.shutDown();
    long before = Folders.checksum(db.ring());

    assertThat((Throwable) db.refusal("create=true", db.ringAttribute()))
        .hasMessageContaining("is a log, but");
    assertThat((Throwable) existing.refusal(db.ringAttribute(), ACCEPT_LOSS))
        .hasMessageContaining("is a log, but");
    existing.onStock(db.ringAttribute(), "nvlogDetach=true");
    assertThat(Folders.checksum(db.ring())).isEqualTo(before);
    assertThat(Files.exists(archive)).isEqualTo(used);
  }

  @Test
  void logThatAnotherApplicationMadeWhereTheRingWasIsLeftAlone() throws Exception {
    db.create(PAGE_CACHE);
    db.shutDown();
    NvLog.delete(db.ring());
    try (NvLog log = NvLog.builder(db.ring()).capacity(1 << 20).open()) {
      log.append(new byte[100]);
      log.checkpoint(log.endLsn(), new byte[0]);
    }
    long before = Folders.checksum(db.ring());

    assertThat((Throwable) db.refusal(ACCEPT_LOSS)).hasMessageContaining("is a log, but");
    db.onStock("nvlogDetach=true");
    assertThat(Folders.checksum(db.ring())).isEqualTo(before);
  }

  @Test
  void crashedDatabaseThatWasSetAsideFindsItsRingAfterANewOneTookItsPlace() throws Exception {
    crashWithACommitOnlyInTheRing();
    Database aside = database("aside");
    Files.move(db.folder(), aside.folder());

    assertThat(db.create(PAGE_CACHE, ACCEPT_LOSS).warnings())
        .singleElement()
        .asString()
        .startsWith("01N03")
        .contains(db.keptRings().getFirst().toString());

    aside.onNvlog(aside.ringAttribute()).assertT(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "nvlogDetach=true", "dataEncryption=true;bootPassword=the-password"})
  void copyThatBootsWhileTheOriginalIsOutOfSightLeavesItTheRing(String attributes)
      throws Exception {
    crashWithACommitOnlyInTheRing();
    Database copy = database("copy");
    Folders.copy(db.folder(), copy.folder());
    Path unmounted = Files.move(db.folder(), home.resolve("unmounted"));

    new Sql(DriverManager.getConnection(copy.url(attributes))).assertT(1).insert(2);
    copy.shutDown();

    Files.move(unmounted, db.folder());
    db.onNvlog("nvlog=" + home.resolve("new.ring")).assertT(1);
  }

  @Test
  void copyTakenBeforeARestoreStillHasItsLastCommits() throws Exception {
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).createT();
    sql.call("BACKUP_DATABASE", home.resolve("backups")).insert(1);
    db.crash();
    Database saved = database("saved");
    Folders.copy(db.folder(), saved.folder());

    db.onNvlog("restoreFrom=" + home.resolve("backups/db")).assertT();

    saved.onNvlog(saved.ringAttribute()).assertT(1);
  }

  @Test
  void ordinaryRecoveriesLeaveNoRingBehind() throws Exception {
    crashWithACommitOnlyInTheRing();
    assertThat(db.onNvlog().insert(2).warnings()).isEmpty();
    db.crash();
    assertThat(db.onNvlog("nvlogCapacity=2m").assertT(1, 2).warnings()).isEmpty();

    assertThat(db.keptRings()).isEmpty();
  }

  @Test
  void homeFolderWithARelativeRingCanBeCopiedAndMovedAfterACrash() throws Exception {
    Path system = Files.createDirectories(home.resolve("system/rings")).getParent();
    Object[] script = {
      String.join(";", "jdbc:derby:db;create=true;nvlog=rings/db.ring", SMALL_RING, NO_DRAIN),
      "CREATE TABLE T (N INT)",
      "INSERT INTO T VALUES 1",
      "wait"
    };
    List<String> options = List.of("-Dderby.system.home=" + system);
    try (Child child = Child.start(home, options, SqlMain.class, script)) {
      child.await(1, "waiting").kill();
    }

    Folders.copy(system, home.resolve("copied"));
    assertWholeIn(home.resolve("copied"));
    assertWholeIn(Files.move(system, home.resolve("moved")));
  }

  private void assertWholeIn(Path system) throws SQLException {
    Database there = database(system.resolve("db"), system.resolve("rings/db.ring"));
    assertThat(there.onNvlog().assertT(1).warnings()).isEmpty();
    assertThat(there.status().ring()).isEqualTo(there.ring());
  }

  private void crashWithACommitOnlyInTheRing() throws SQLException {
    db.create(PAGE_CACHE, NO_DRAIN).createT().call("CHECKPOINT_DATABASE").insert(1);
    db.crash();
  }
}
