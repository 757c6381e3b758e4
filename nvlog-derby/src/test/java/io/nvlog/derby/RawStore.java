package io.nvlog.derby;

import java.sql.SQLException;
import org.apache.derby.iapi.services.context.ContextManager;
import org.apache.derby.iapi.services.context.ContextService;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.raw.ContainerHandle;
import org.apache.derby.iapi.store.raw.ContainerKey;
import org.apache.derby.iapi.store.raw.Page;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.iapi.store.raw.Transaction;

/** Works on Derby's pages directly, to leave them as a thread would that has lost its core. */
final class RawStore {
  private RawStore() {}

  interface PageWork {
    void on(Page page) throws Exception;
  }

  /** Works in an internal transaction, and leaves it open. Closing the result commits it. */
  static AutoCloseable onFirstPage(Database db, long container, PageWork work) throws Exception {
    var store =
        (RawStoreFactory) Monitor.findServiceModule(db.logFactory(), RawStoreFactory.MODULE);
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

  static long containerOf(Sql sql, String index) throws SQLException {
    return sql.number(
        "SELECT CONGLOMERATENUMBER FROM SYS.SYSCONGLOMERATES WHERE CONGLOMERATENAME = '%s'"
            .formatted(index));
  }

  private static AutoCloseable enter(ContextManager context) {
    ContextService.getFactory().setCurrentContextManager(context);
    return () -> ContextService.getFactory().resetCurrentContextManager(context);
  }
}
