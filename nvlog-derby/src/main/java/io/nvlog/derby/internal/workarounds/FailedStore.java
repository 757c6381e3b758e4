package io.nvlog.derby.internal.workarounds;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.derby.iapi.jdbc.ConnectionContext;
import org.apache.derby.iapi.services.context.ContextManager;
import org.apache.derby.iapi.services.context.ContextService;
import org.apache.derby.impl.db.BasicDatabase;
import org.apache.derby.shared.common.error.ExceptionSeverity;
import org.apache.derby.shared.common.error.ShutdownException;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/**
 * Stops a database whose log has failed, where Derby would not, and keeps Derby from stopping more.
 *
 * <p>Derby stops a database when a connection meets the failure. If one of its daemons meets it
 * first, the database stays booted without its caches. No connection can be made to it then, not
 * even to shut it down.
 *
 * <p>If a rollback meets it, Derby stops the whole engine, with every other database. That waits in
 * a loop for any shutdown of this database, which may itself be waiting for the rollback's
 * connection, and the loop then fills the heap.
 */
public final class FailedStore {
  private static final String CONNECTION_CONTEXT = ConnectionContext.CONTEXT_ID;

  private final BasicDatabase database;
  private final String name;
  private final AtomicBoolean failed = new AtomicBoolean();
  private volatile @Nullable StandardException cause;

  public FailedStore(BasicDatabase database, String name) {
    this.database = database;
    this.name = name;
  }

  /** Called by whichever thread has marked the store corrupt, perhaps more than once. */
  public void failed(@Nullable StandardException error) {
    if (error != null) {
      error.setSeverity(Math.min(error.getSeverity(), ExceptionSeverity.DATABASE_SEVERITY));
    }
    if (cause == null) {
      cause = error;
    }
    if (!failed.getAndSet(true) && ContextService.getContextOrNull(CONNECTION_CONTEXT) == null) {
      // Stopping waits for the daemon, so the daemon cannot do it.
      Thread.ofPlatform().daemon().name("nvlog-stop " + name).start(this::stop);
    }
  }

  /** Refuses a new connection to a failed database, and sees to it that the next one boots it. */
  public void requireSound() throws StandardException {
    if (failed.get()) {
      throw stop();
    }
  }

  /** Does what the failure of a connection does. Returns the error that tells of it. */
  private synchronized StandardException stop() {
    StandardException shutdown =
        StandardException.newException(SQLState.SHUTDOWN_DATABASE, cause, name);
    if (database.isActive()) {
      try {
        ContextService contexts = ContextService.getFactory();
        ContextManager context = contexts.newContextManager();
        contexts.setCurrentContextManager(context);
        try {
          database.pushDbContext(context);
          context.cleanupOnError(shutdown, false);
        } finally {
          contexts.resetCurrentContextManager(context);
        }
      } catch (ShutdownException e) {
        // The whole engine has stopped, and the database with it.
      }
    }
    return shutdown;
  }
}
