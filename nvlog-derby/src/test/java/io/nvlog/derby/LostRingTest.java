package io.nvlog.derby;

import static io.nvlog.derby.Database.ACCEPT_LOSS;
import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nvlog.derby.internal.database.Storage;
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

    db.dropUnsyncedLog();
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
    Sql accepted = db.onNvlog(ACCEPT_LOSS).assertT(1).assertConsistent();
    assertThat(accepted.warnings())
        .satisfiesExactly(
            loss -> assertThat(loss).startsWith("01N01").contains("without its last commits"),
            kept -> assertThat(kept).startsWith("01N03").contains("" + db.keptRings().getFirst()));
    assertThat(db.keptRings().getFirst()).hasBinaryContent(ring);
  }

  @Test
  void folderOfARingInMemoryIsMadeAgainAfterAReboot() throws Exception {
    assumeTrue(Files.isWritable(Homes.MEMORY), "there is no tmpfs");
    Path memory = Files.createTempDirectory(Homes.MEMORY, "nvlog-derby");
    try {
      db = database(db.folder(), memory.resolve("app/db.ring"));
      Files.createDirectory(db.ring().getParent());
      db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
      db.shutDown();
      Folders.delete(memory);
      db.onNvlog().insert(2);
      db.crash();
      Folders.delete(memory);

      assertThat(db.refusal().getSQLState()).isEqualTo("XSLN1");
      db.onNvlog(ACCEPT_LOSS).assertT(1);
    } finally {
      db.stopIfBooted();
      Folders.delete(memory);
    }
  }

  @Test
  void folderOnADiskIsTakenForAnUnmountedVolumeUnlessALossIsAccepted() throws Exception {
    assumeTrue(!Files.getFileStore(home).type().equals("tmpfs"), "the temporary folder is tmpfs");
    db = database(db.folder(), Files.createDirectory(home.resolve("volume")).resolve("db.ring"));
    db.create(PAGE_CACHE).createT().insert(1);
    db.shutDown();
    Folders.delete(db.ring().getParent());

    assertThat((Throwable) db.refusal()).hasMessageContaining("mount its volume");
    db.onNvlog(ACCEPT_LOSS).assertT(1);
  }

  @Test
  void acceptingALossCostsNothingWhileTheRingIsThere() throws Exception {
    db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    db.crash();

    assertThat(db.onNvlog(ACCEPT_LOSS).assertT(1).warnings()).isEmpty();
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
    db.dropUnsyncedLog();
    Files.delete(db.ring());
    return db.onNvlog(ACCEPT_LOSS);
  }
}
