package io.nvlog.derby;

import static io.nvlog.derby.Database.ACCEPT_LOSS;
import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.LogFolder;
import io.nvlog.derby.internal.drain.MarkFile;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Losing the ring costs the last commits, and nothing else. */
@Homes.OnDisk
class LostRingTest extends DerbyTest {
  enum Loss {
    DELETED,
    SCRAMBLED
  }

  @ParameterizedTest
  @EnumSource
  void killedDatabaseIsConsistentWithoutItsRingOrTheUnsyncedLog(Loss loss) throws Exception {
    Bank.createTables(db.create(PAGE_CACHE, Database.SMALL_RING, NO_DRAIN));
    db.shutDown();
    List<Long> acknowledged;
    try (Child child = BankMain.start(db, 0, List.of("-Dderby.storage.pageCacheSize=40"))) {
      acknowledged = BankMain.commitsIn(child.await(1200, BankMain.COMMITTED).kill());
    }

    dropUnsyncedLog();
    if (loss == Loss.DELETED) {
      Files.delete(db.ring());
    } else {
      byte[] noise = new byte[(int) Files.size(db.ring())];
      new Random(1).nextBytes(noise);
      Files.write(db.ring(), noise);
    }

    assertThat(db.refusal().getSQLState()).isEqualTo("XSLN1");
    Set<Long> kept = Bank.audit(db.onNvlog(ACCEPT_LOSS), List.of());
    assertThat(kept).isNotEmpty();
    for (var teller :
        acknowledged.stream().collect(Collectors.groupingBy(id -> id >> 32)).values()) {
      assertThat(teller.stream().map(id -> !kept.contains(id))).as("only the newest go").isSorted();
    }
    db.onNvlog().createT().insert(1);
    db.crash();
    db.onNvlog().assertT(1);
  }

  @Test
  void damageInsideTheRingIsRefusedUntilTheLossIsAccepted() throws Exception {
    String value = "only the ring has this";
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).createT().run("CREATE TABLE W (V VARCHAR(99))");
    sql.insert(1).call("CHECKPOINT_DATABASE").run("INSERT INTO W VALUES (?)", value).insert(2);
    db.crash();
    byte[] ring = Files.readAllBytes(db.ring());
    ring[new String(ring, ISO_8859_1).indexOf(value)] ^= 1;
    Files.write(db.ring(), ring);

    assertThat((Throwable) db.refusal()).hasMessageContainingAll("damaged", ACCEPT_LOSS);
    db.onNvlog(ACCEPT_LOSS).assertT(1).assertConsistent();
  }

  @Test
  void acceptingALossCostsNothingWhileTheRingIsThere() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    db.crash();

    db.onNvlog(ACCEPT_LOSS).assertT(1);
  }

  @Test
  void filesThatDerbyDeletesOrShortensAreNeverMissed() throws Exception {
    Path jar = home.resolve("empty.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).run("CREATE TABLE W (V VARCHAR(3000))");
    for (int i = 0; i < 100; i++) {
      sql.run("INSERT INTO W VALUES (?)", "w".repeat(3000));
    }
    sql.run("CALL SQLJ.INSTALL_JAR(?, 'APP.J', 0)", jar).call("CHECKPOINT_DATABASE");

    sql.run("CALL SQLJ.REMOVE_JAR('APP.J', 0)");
    sql = loseRing();
    assertThat(sql.strings("SELECT FILENAME FROM SYS.SYSFILES")).isEmpty();

    sql.run("DELETE FROM W").call("INPLACE_COMPRESS_TABLE", "APP", "W", 1, 1, 1);
    assertThat(loseRing().assertConsistent().number("SELECT COUNT(*) FROM W")).isZero();
  }

  @Test
  void withNoLagAllowedEveryCommitIsInTheFiles() throws Exception {
    db.create(PAGE_CACHE, "nvlogDrainLag=0").createT().insert(1, 2, 3);

    loseRing().assertT(1, 2, 3);
  }

  @Test
  void commitsWaitWhenTheDiskFallsFurtherBehindThanAllowed() throws Exception {
    var stalled = new AtomicBoolean();
    var disk = new Semaphore(0);
    Storage.current =
        new WatchedStorage() {
          @Override
          void before(Operation operation, Path file) {
            if (operation == Operation.SYNC && stalled.get()) {
              disk.acquireUninterruptibly();
            }
          }
        };
    Sql sql = db.create(PAGE_CACHE, "nvlogDrainLag=20ms", "nvlogCapacity=8m").createT().insert(1);
    stalled.set(true);

    // It pauses between commits, so that the ring is nowhere near full when it has to wait.
    var commits =
        new Repeater(
            () -> {
              Thread.sleep(5);
              return sql.run("UPDATE T SET N = N + 1");
            });
    while (!disk.hasQueuedThreads() || !commits.isWaitingIn("Drainer.admit")) {
      Thread.sleep(5);
    }

    long lagMillis = db.status().drainLagMillis();
    stalled.set(false);
    disk.release();
    commits.stop();
    assertThat(lagMillis).isGreaterThanOrEqualTo(20);
  }

  private Sql loseRing() throws Exception {
    db.crash();
    dropUnsyncedLog();
    Files.delete(db.ring());
    return db.onNvlog(ACCEPT_LOSS);
  }

  /** Leaves the least that the mark vouches for, and noise after it. */
  private void dropUnsyncedLog() throws Exception {
    var folder = new LogFolder(db.logFolder(), new Storage(), true);
    var end = new LogCounter(MarkFile.read(folder).endInstant());
    for (long later : db.logFiles().tailSet(end.getLogFileNumber(), false)) {
      Files.delete(folder.logFile(later));
    }
    try (var file = new RandomAccessFile(folder.logFile(end.getLogFileNumber()).toFile(), "rw")) {
      byte[] noise = new byte[700];
      new Random(2).nextBytes(noise);
      file.setLength(end.getLogFilePosition());
      file.seek(end.getLogFilePosition());
      file.write(noise);
    }
  }
}
