package io.nvlog.derby;

import io.nvlog.derby.internal.boot.DerbyVersion;
import io.nvlog.derby.internal.boot.Logins;
import io.nvlog.derby.internal.boot.RingBoot;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.workarounds.FailedStore;
import java.util.Properties;
import org.apache.derby.iapi.jdbc.AuthenticationService;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.monitor.PersistentService;
import org.apache.derby.iapi.store.raw.log.LogFactory;
import org.apache.derby.impl.db.BasicDatabase;
import org.apache.derby.impl.jdbc.EmbedConnection;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Derby's database module, with what nvlog has to do once the whole database is up: settle its log,
 * watch its logins, and stop it if its log fails. A database without a ring gets only the warnings
 * about settings that do nothing.
 */
abstract class NvLogDatabase extends BasicDatabase {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private @Nullable Logins logins;
  private @Nullable FailedStore failure;

  /** Tells whether this thread is inside {@link #boot}, without which no ring would be attached. */
  static boolean isBooting() {
    return STACK.walk(
        frames -> frames.anyMatch(frame -> frame.getDeclaringClass() == NvLogDatabase.class));
  }

  @Override
  public boolean canSupport(Properties properties) {
    // A guarded database must never fall to another module, even if the log then has to refuse it.
    return (ServiceProperties.isGuarded(properties) || DerbyVersion.isKnown())
        && super.canSupport(properties);
  }

  @Override
  public void boot(boolean create, Properties properties) throws StandardException {
    if (ServiceProperties.isGuarded(properties)) {
      NvLogFactory.requireRegistered(this);
    }
    super.boot(create, properties);
    String name = properties.getProperty(PersistentService.ROOT);
    RingBoot ringBoot = null;
    if (Monitor.getServiceModule(this, LogFactory.MODULE) instanceof NvLogFactory log) {
      ringBoot = log.ringBoot();
      failure = new FailedStore(this, name);
      log.reportFailuresTo(failure);
    }
    logins = new Logins(this, name, super.getAuthenticationService(), ringBoot);
    logins.booted(create, properties);
  }

  /** Derby's other callers want the service itself, to ask what class it is of. */
  @Override
  public AuthenticationService getAuthenticationService() throws StandardException {
    if (logins == null || !isCalledByConnection()) {
      return super.getAuthenticationService();
    }
    if (failure != null) {
      failure.requireSound();
    }
    return logins.forConnection();
  }

  /** The compiler gives the subclass a method that only calls ours, so there are two to skip. */
  private static boolean isCalledByConnection() {
    return STACK.walk(
        frames ->
            frames
                .map(StackWalker.StackFrame::getDeclaringClass)
                .dropWhile(NvLogDatabase.class::isAssignableFrom)
                .limit(1)
                .anyMatch(EmbedConnection.class::equals));
  }
}
