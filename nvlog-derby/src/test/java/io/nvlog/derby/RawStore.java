package io.nvlog.derby;

import java.sql.SQLException;
import org.apache.derby.iapi.services.context.ContextManager;
import org.apache.derby.iapi.services.context.ContextService;
import org.apache.derby.iapi.services.daemon.Serviceable;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.raw.ContainerHandle;
import org.apache.derby.iapi.store.raw.ContainerKey;
import org.apache.derby.iapi.store.raw.Page;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.iapi.store.raw.Transaction;
import org.apache.derby.shared.common.error.StandardException;

/** Works on Derby's pages directly, to leave them as a thread would that has lost its core. */
final class RawStore {
  private RawStore() {}

  interface PageWork {
    void on(Page page) throws Exception;
  }

  /** Works in an internal transaction, and leaves it open. Closing the result commits it. */
  static AutoCloseable onFirstPage(Database db, long container, PageWork work) throws Exception {
    RawStoreFactory store = storeOf(db);
    ContextManager context = ContextService.getFactory().newContextManager();
    try (var _ = enter(context)) {
      Transaction internal = store.startInternalTransaction(context);
      ContainerHandle handle =
          internal.openContainer(
              new ContainerKey(0, container), null, ContainerHandle.MODE_FORUPDATE);
      work.on(handle.getFirstPage());
      handle.close();
      return () -> {
        try (var _ = enter(context)) {
          internal.commit();
        }
      };
    }
  }

  /** Has Derby's background thread start a checkpoint, and leaves any failure to that thread. */
  static void checkpointInDaemon(Database db) throws StandardException {
    RawStoreFactory store = storeOf(db);
    Serviceable checkpoint =
        new Serviceable() {
          @Override
          public int performWork(ContextManager context) throws StandardException {
            store.checkpoint();
            return DONE;
          }

          @Override
          public boolean serviceASAP() {
            return true;
          }

          @Override
          public boolean serviceImmediately() {
            return false;
          }
        };
    store.getDaemon().enqueue(checkpoint, true);
  }

  static long containerOf(Sql sql, String index) throws SQLException {
    return sql.number(
        "SELECT CONGLOMERATENUMBER FROM SYS.SYSCONGLOMERATES WHERE CONGLOMERATENAME = '%s'"
            .formatted(index));
  }

  private static RawStoreFactory storeOf(Database db) throws StandardException {
    return (RawStoreFactory) Monitor.findServiceModule(db.logFactory(), RawStoreFactory.MODULE);
  }

  private static AutoCloseable enter(ContextManager context) {
    ContextService.getFactory().setCurrentContextManager(context);
    return () -> ContextService.getFactory().resetCurrentContextManager(context);
  }
}
