package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Derby deletes a database before it restores it, so a refusal has to come before that. */
class RestoreTest extends DerbyTest {
  private Database source;
  private String restore;

  @BeforeEach
  void backUpAnotherDatabase() throws SQLException {
    source = database("source");
    source.create(PAGE_CACHE).createT().insert(1).call("BACKUP_DATABASE", home.resolve("backups"));
    restore = "restoreFrom=" + home.resolve("backups/source");
    db.create("nvlogMedium=file", NO_DRAIN).createT().insert(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherDatabasesBackupGetsTheRingOfTheOneThatItReplaces(boolean crashed) throws Exception {
    if (crashed) {
      db.crash();
    } else {
      db.shutDown();
    }

    db.onNvlog(restore).assertT(1).insert(3);

    assertThat(db.status()).extracting("ring", "medium").containsExactly(db.ring(), Medium.FILE);
    assertThat(db.keptRings()).hasSize(crashed ? 1 : 0);
    db.crash();
    db.onNvlog().assertT(1, 3);
    source.onNvlog().insert(4).assertT(1, 4);
  }

  @Test
  void refusedRestoreLeavesTheOldDatabase() throws Exception {
    source.shutDown();
    db.crash();

    assertThat(db.refusal(restore, "nvlogCapacity=2").getSQLState()).isEqualTo("XJ05B");
    assertThat(db.refusal(restore, "nvlogSize=2m").getSQLState()).isEqualTo("XJ05B");
    assertThat((Throwable) db.refusal(restore, source.ringAttribute()))
        .hasMessageContaining("belongs to the database in " + source.folder());
    assertThat((Throwable) db.refusal(restore, "nvlog=" + home.resolve("no/such")))
        .hasMessageContaining("does not exist");

    db.onStock("nvlogDetach=true").assertT(2);
    db.shutDown();
    assertThat((Throwable) db.refusal(restore)).hasMessageContaining("a ring of its own");
    db.onStock(restore, "nvlogDetach=true").assertT(1);
  }

  @Test
  void refusalThatCannotBeForeseenLeavesTheRestoredDatabase() throws Exception {
    db.shutDown();

    assertThat((Throwable) db.failure(restore, "nvlogMedium=pmem")).hasMessageContaining("DAX");
    db.shutDown();
    db.onNvlog().assertT(1).insert(3);
    db.shutDown();

    // With this prefix, Derby asks nobody before it deletes the database.
    String direct = db.url(restore, "nvlogCapacity=2").replace("derby:", "derby:directory:");
    assertThatThrownBy(() -> DriverManager.getConnection(direct))
        .hasStackTraceContaining("nvlogCapacity=2");
    db.onNvlog(db.ringAttribute()).assertT(1);
  }

  @Test
  void damagedDatabaseDoesNotStandInTheWayOfItsRestore() throws Exception {
    db.shutDown();
    Files.writeString(db.folder().resolve("service.properties"), "derby.nvlog=\\uZZZZ");

    db.onNvlog(restore, db.ringAttribute()).assertT(1);
  }

  @Test
  void rollForwardWithoutTheRingIsRefusedBeforeDerbyChangesAnything() throws Exception {
    source.shutDown();
    db.onNvlog().call("BACKUP_DATABASE_AND_ENABLE_LOG_ARCHIVE_MODE", home.resolve("backups"), 0);
    db.onNvlog().insert(3);
    db.crash();
    Path aside = Files.move(db.ring(), home.resolve("aside"));
    String rollForward = "rollForwardRecoveryFrom=" + home.resolve("backups/db");

    assertThat(db.refusal(rollForward).getSQLState()).isEqualTo("XSLN1");
    db.onNvlog(rollForward, "nvlog=" + aside).assertT(2, 3);
  }
}
