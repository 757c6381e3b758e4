package io.nvlog.derby;

import io.nvlog.derby.internal.boot.RestoreCheck;

/**
 * Refuses a restore that cannot work, before Derby deletes the database that it would replace.
 * Applications never call it. On the module path, {@code derby.properties} names it.
 */
public final class NvRestoreCheck extends RestoreCheck {
  /** Called by Derby. */
  public NvRestoreCheck() {}
}
