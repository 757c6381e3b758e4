package io.nvlog.derby.internal.boot;

import io.nvlog.derby.internal.database.Refusals;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.shared.common.error.StandardException;

/** The one version of Derby whose internals nvlog knows. */
public final class DerbyVersion {
  public static final String KNOWN = "10.17.1.0";

  private DerbyVersion() {}

  public static boolean isKnown() {
    return running().equals(KNOWN);
  }

  public static void require() throws StandardException {
    if (!isKnown()) {
      throw Refusals.refused(
          "This is Derby %s, and nvlog works only with the internals of %s. Use that version. With Spring Boot, set the Maven property derby.version."
              .formatted(running(), KNOWN));
    }
  }

  private static String running() {
    return Monitor.getMonitor().getEngineVersion().getVersionBuildString(false);
  }
}
