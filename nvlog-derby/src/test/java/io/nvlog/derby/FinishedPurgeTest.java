package io.nvlog.derby;

import static io.nvlog.derby.Database.NO_DRAIN;
import static io.nvlog.derby.Database.PAGE_CACHE;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.derby.iapi.services.context.ContextManager;
import org.apache.derby.iapi.services.context.ContextService;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.raw.ContainerHandle;
import org.apache.derby.iapi.store.raw.ContainerKey;
import org.apache.derby.iapi.store.raw.Page;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.iapi.store.raw.Transaction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinishedPurgeTest extends DerbyTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void uncommittedPurgeStaysOnlyIfAnotherTransactionUsedTheRoom(boolean roomUsed) throws Exception {
    Sql sql = db.create(PAGE_CACHE, NO_DRAIN).run("CREATE TABLE W (V VARCHAR(900))");
    sql.run("CREATE INDEX BY_V ON W (V)");
    for (String letter : new String[] {"a", "m", "n", "z"}) {
      sql.run("INSERT INTO W VALUES (?)", letter.repeat(900)); // four fill the index's one page
    }
    sql.run("DELETE FROM W WHERE V LIKE 'n%'");
    long index =
        sql.number(
            "SELECT CONGLOMERATENUMBER FROM SYS.SYSCONGLOMERATES WHERE CONGLOMERATENAME = 'BY_V'");

    // What a thread has done that was stopped between letting go of the page and its commit.
    onFirstPage(index, page -> page.purgeAtSlot(3, 1, true));
    if (roomUsed) {
      sql.run("INSERT INTO W VALUES (?)", "b".repeat(900));
    }
    db.crash();

    sql = db.onNvlog().assertConsistent();
    assertThat(String.join("", sql.strings("SELECT SUBSTR(V, 1, 1) FROM W ORDER BY V")))
        .isEqualTo(roomUsed ? "abmz" : "amz");
    onFirstPage(
        index,
        page ->
            assertThat(page.recordCount() - page.nonDeletedRecordCount())
                .isEqualTo(roomUsed ? 0 : 1));
  }

  private interface PageWork {
    void on(Page page) throws Exception;
  }

  /** Works in an internal transaction, and leaves it open. */
  private void onFirstPage(long container, PageWork work) throws Exception {
    var store =
        (RawStoreFactory) Monitor.findServiceModule(db.logFactory(), RawStoreFactory.MODULE);
    ContextService contexts = ContextService.getFactory();
    ContextManager context = contexts.newContextManager();
    contexts.setCurrentContextManager(context);
    try {
      Transaction internal = store.startInternalTransaction(context);
      ContainerHandle handle =
          internal.openContainer(
              new ContainerKey(0, container), null, ContainerHandle.MODE_FORUPDATE);
      work.on(handle.getFirstPage());
      handle.close();
    } finally {
      contexts.resetCurrentContextManager(context);
    }
  }
}
