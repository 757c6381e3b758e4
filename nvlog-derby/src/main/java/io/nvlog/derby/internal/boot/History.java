package io.nvlog.derby.internal.boot;

import io.nvlog.derby.internal.database.ServiceProperties;
import java.util.Properties;
import org.apache.derby.shared.common.reference.Attribute;
import org.jspecify.annotations.Nullable;

/**
 * How a database came to this boot, as far as that bears on its ring.
 *
 * @param guarded whether it has the guard, which means that it was not shut down
 * @param restoring whether this boot fills the folder from a backup
 * @param replacing whether that backup takes the place of the database that was here
 * @param newRingName a ring that the database was making when it crashed
 */
record History(
    boolean guarded, boolean restoring, boolean replacing, @Nullable String newRingName) {
  static History of(Properties boot) {
    boolean replacing =
        Replaced.isRestore(boot) || boot.getProperty(Attribute.ROLL_FORWARD_RECOVERY_FROM) != null;
    return new History(
        ServiceProperties.isGuarded(boot),
        replacing || boot.getProperty(Attribute.CREATE_FROM) != null,
        replacing,
        ServiceProperties.newRingIn(boot));
  }
}
