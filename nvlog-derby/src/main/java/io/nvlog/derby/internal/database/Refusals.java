package io.nvlog.derby.internal.database;

import java.sql.SQLException;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.shared.common.error.PublicAPI;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/** The reasons for which nvlog will not boot a database. Applications rely on their SQLStates. */
public final class Refusals {
  private static final String REFUSED = "XSLN0.D";
  private static final String COMMITS_MAY_BE_LOST = "XSLN1.D";

  private static final String NOT_THE_OWNER = "08004.C";

  private Refusals() {}

  public static StandardException badAttribute(String name, String value, String expected) {
    String message = "%s=%s is not valid: %s.".formatted(name, value, expected);
    return wrap(SQLState.INVALID_ATTRIBUTE, message, null);
  }

  public static StandardException refused(String message) {
    return wrap(REFUSED, message, null);
  }

  public static StandardException refused(String message, Throwable cause) {
    return wrap(REFUSED, message, cause);
  }

  /** A refusal that {@link RingSettings#ACCEPT_LOSS} overrides. */
  public static StandardException commitsMayBeLost(String problem) {
    return wrap(
        COMMITS_MAY_BE_LOST,
        """
        The database was not shut down cleanly, and its last commits may be only in its ring, but \
        %s. Put the right ring back, or name it with %s=<file>. To go on without those commits, \
        add %s=true.\
        """
            .formatted(problem, RingSettings.RING, RingSettings.ACCEPT_LOSS),
        null);
  }

  /** For a user who has logged in, but may not change the database's settings. */
  public static StandardException notTheOwner(String user) {
    return wrap(
        NOT_THE_OWNER,
        "User %s cannot change the log's settings. Only the database's owner can.".formatted(user),
        null);
  }

  /** Returns a refusal as JDBC reports a failed boot, for one that Derby does not report itself. */
  public static SQLException asFailedBoot(StandardException refusal, String database) {
    SQLException reason = asSqlException(refusal);
    SQLException failure =
        PublicAPI.wrapStandardException(
            StandardException.newException(
                SQLState.BOOT_DATABASE_FAILED, reason, database, Refusals.class.getClassLoader()));
    failure.setNextException(reason);
    return failure;
  }

  /** Returns a refusal as JDBC reports it, with nothing around it. */
  public static SQLException asSqlException(StandardException refusal) {
    boolean wrapped = SQLState.SERVICE_STARTUP_EXCEPTION.equals(refusal.getMessageId());
    return PublicAPI.wrapStandardException(
        wrapped && refusal.getCause() instanceof StandardException reason ? reason : refusal);
  }

  /** Derby shows the cause of a failed boot in place of the failure, so ours must be the cause. */
  private static StandardException wrap(String id, String message, @Nullable Throwable cause) {
    return Monitor.exceptionStartingModule(
        StandardException.newPreLocalizedException(id, cause, "nvlog: " + message));
  }
}
