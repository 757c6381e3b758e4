package io.nvlog.derby.internal.database;

import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.apache.derby.iapi.services.monitor.Monitor;

/**
 * What a boot has to tell the user although it succeeded. Each warning goes to {@code derby.log} at
 * once, and to the first connection. Applications rely on the SQLStates.
 */
public final class Warnings {
  /** Commits that only the ring held may be gone. */
  public static final String LOSS_ACCEPTED = "01N01";

  /** Something that the user asked of nvlog is not in effect. */
  public static final String NOT_IN_EFFECT = "01N02";

  /** A ring was renamed, since another database may still need it. */
  public static final String RING_KEPT = "01N03";

  private final List<SQLWarning> untold = new ArrayList<>();

  public static SQLWarning of(String state, String message) {
    return new SQLWarning("nvlog: " + message, state);
  }

  public synchronized void add(String state, String message) {
    untold.add(of(state, message));
    Monitor.logMessage(untold.getLast().getMessage());
  }

  public synchronized boolean isEmpty() {
    return untold.isEmpty();
  }

  /** Returns the warnings that no connection has had yet. */
  public synchronized List<SQLWarning> take() {
    List<SQLWarning> taken = List.copyOf(untold);
    untold.clear();
    return taken;
  }
}
