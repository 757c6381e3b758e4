package io.nvlog.derby.internal.gate;

/**
 * Keeps nvlog's modules from a JVM or a Derby that cannot link them, and says so. Derby initializes
 * this class before it loads each module, and leaves the module out if that fails.
 *
 * <p>It is compiled for Java 11, so that it runs where the rest cannot.
 */
public final class Gate {
  private static final int OLDEST_JAVA = 25;

  /** Derby 10.15 moved this class, which is in the signature of nearly every method. */
  private static final String IN_OLD_DERBY = "org/apache/derby/iapi/error/StandardException.class";

  static {
    requireJava(Runtime.version().feature());
    if (Gate.class.getResource("/" + IN_OLD_DERBY) != null) {
      throw shut("it needs Derby 10.17.1.0, and this Derby is older than 10.15");
    }
  }

  private Gate() {}

  static void requireJava(int version) {
    if (version < OLDEST_JAVA) {
      throw shut("it needs Java " + OLDEST_JAVA + ", and this is Java " + version);
    }
  }

  private static LinkageError shut(String reason) {
    String message =
        "nvlog is off, and every Derby database runs on the stock log whatever its URL says: "
            + reason;
    System.getLogger("io.nvlog.derby").log(System.Logger.Level.WARNING, message);
    return new LinkageError(message);
  }
}
