package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.derby.internal.database.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The work in the background keeps out of the transactions' way. */
class DrainerTest extends DerbyTest {
  @Test
  void rollbackDoesNotWaitForAnotherThreadsSync() throws Exception {
    var armed = new AtomicBoolean();
    var syncing = new CompletableFuture<Boolean>();
    var released = new CompletableFuture<Boolean>();
    Storage.current =
        new WatchedStorage() {
          @Override
          void before(Operation operation, Path file) {
            if (operation == Operation.SYNC && armed.getAndSet(false)) {
              syncing.complete(true);
              released.join();
            }
          }
        };
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).createT().insert(1);
    Sql other = db.onNvlog();
    armed.set(true);
    var checkpoint = new FutureTask<>(() -> other.call("CHECKPOINT_DATABASE"));
    var rollback = new FutureTask<>(() -> sql.begin().insert(2).rollback());

    Thread.ofPlatform().daemon().start(checkpoint);
    syncing.join();
    Thread.ofPlatform().daemon().start(rollback);
    try {
      rollback.get(1, TimeUnit.MINUTES);
    } finally {
      released.complete(true);
    }

    checkpoint.get();
    db.crash();
    db.onNvlog().assertT(1);
  }

  @Test
  void checkpointThatFallsDueInALongTransactionWaitsForItsCommit() throws Exception {
    Sql sql = db.create(PAGE_CACHE, "nvlogDrainLag=4ms");
    sql.call("SET_DATABASE_PROPERTY", "derby.storage.checkpointInterval", "100000");
    sql.run("CREATE TABLE W (V VARCHAR(3000))").run("INSERT INTO W VALUES (?)", "w".repeat(3000));
    db.shutDown();
    sql = db.onNvlog().begin();
    Path control = db.logFolder().resolve("log.ctrl");
    byte[] before = Files.readAllBytes(control);

    for (int i = 0; i < 100; i++) {
      sql.run("UPDATE W SET V = ?", String.valueOf(i % 10).repeat(3000));
      while (db.status().undrainedBytes() > 0) {
        Thread.sleep(1);
      }
    }
    assertThat(control).hasBinaryContent(before);

    sql.commit();
    while (Arrays.equals(Files.readAllBytes(control), before)) {
      Thread.sleep(1);
    }
  }
}
