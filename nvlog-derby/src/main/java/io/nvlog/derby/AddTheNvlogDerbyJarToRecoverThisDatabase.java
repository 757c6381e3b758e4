package io.nvlog.derby;

/**
 * The guard. While commits may be only in the ring, {@code service.properties} names this class as
 * the kind of database to boot. A Derby without it stops before touching anything, and the name of
 * the class is all that it tells the user. Stored databases hold that name, so it can never change.
 */
public final class AddTheNvlogDerbyJarToRecoverThisDatabase extends NvLogDatabase {
  /** Called by Derby. */
  public AddTheNvlogDerbyJarToRecoverThisDatabase() {}
}
