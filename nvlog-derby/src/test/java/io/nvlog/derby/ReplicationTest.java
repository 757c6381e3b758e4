package io.nvlog.derby;

import static io.nvlog.derby.Database.PAGE_CACHE;
import static io.nvlog.derby.Database.SMALL_RING;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.junit.jupiter.api.Test;

class ReplicationTest extends DerbyTest {
  @Test
  void stockSlaveHasEveryCommitAfterAFailover() throws Exception {
    Sql sql = db.create(PAGE_CACHE, SMALL_RING);
    Bank.createTables(sql);
    db.crash();
    sql = db.onNvlog();
    Set<Long> early = Bank.open(db, 0).awaitCommits(100).close();
    Database slave = database("slave");
    String address = "slaveHost=127.0.0.1;slavePort=" + freePort();

    sql.call("FREEZE_DATABASE");
    Bank bank = Bank.open(db, 1); // its commits rush in as the master connects
    Folders.copy(db.folder(), slave.folder());
    var slaveStart = new FutureTask<>(() -> slave.failure("startSlave=true", address));
    Thread.ofPlatform().daemon().start(slaveStart);
    startMaster(address);
    assertThat(slaveStart.get().getSQLState()).isEqualTo("XRE08");

    bank.awaitCommits(1000);
    sql.createT().insert(1).call("BACKUP_DATABASE", home.resolve("backups")); // ends a file early
    Set<Long> acknowledged = new HashSet<>(bank.awaitCommits(100).close());
    acknowledged.addAll(early);
    assertThat(db.failure("failover=true").getSQLState()).isEqualTo("XRE20");

    Bank.audit(awaitFailover(slave).assertT(1), acknowledged);
    assertThat(slave.logFactory()).isInstanceOf(LogToFile.class);
    slave.shutDown();
    Bank.audit(slave.onNvlog(slave.ringAttribute()), acknowledged);
    Bank.audit(db.onNvlog(), acknowledged);
  }

  @Test
  void crashedFolderCannotBecomeASlave() throws Exception {
    db.create(PAGE_CACHE);
    db.crash();

    assertThat(
            (Throwable)
                db.refusal("startSlave=true", "slaveHost=127.0.0.1", "slavePort=" + freePort()))
        .hasMessageContaining("not as a slave");
  }

  /** An attempt thaws the master, and so the slave has to be listening before the first. */
  private void startMaster(String address) throws Exception {
    while (Thread.getAllStackTraces().values().stream()
        .noneMatch(ReplicationTest::isAcceptingMaster)) {
      Thread.sleep(10);
    }
    DriverManager.getConnection(db.url("startMaster=true", address)).close();
  }

  private static boolean isAcceptingMaster(StackTraceElement[] stack) {
    String frames = Arrays.toString(stack);
    return frames.contains("ServerSocket.accept") && frames.contains("ReplicationMessageReceive");
  }

  private static Sql awaitFailover(Database slave) throws Exception {
    while (true) {
      try {
        return slave.onStock();
      } catch (SQLException stillASlave) {
        assertThat(stillASlave.getSQLState()).isEqualTo("08004");
        Thread.sleep(20);
      }
    }
  }
}
