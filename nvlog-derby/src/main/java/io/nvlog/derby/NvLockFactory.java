package io.nvlog.derby;

import io.nvlog.derby.internal.boot.BootRequest;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.lock.EarlyReleaseLocks;
import java.io.IOException;
import java.util.Properties;
import org.apache.derby.iapi.services.monitor.ModuleSupportable;
import org.apache.derby.shared.common.error.StandardException;

/**
 * The lock manager that Derby boots for a database with {@code nvlogEarlyLockRelease=true}. Every
 * other database gets Derby's own. Applications never call it.
 */
public final class NvLockFactory extends EarlyReleaseLocks implements ModuleSupportable {
  /** Called by Derby. */
  public NvLockFactory() {}

  @Override
  public boolean canSupport(Properties boot) {
    if (!BootRequest.concernsNvlog(boot)) {
      return false;
    }
    try {
      RingSettings settings = BootRequest.parse(boot).settings();
      return settings != null && settings.earlyLockRelease();
    } catch (IOException | StandardException _) {
      return false; // the log meets the same fault next, and can refuse the boot
    }
  }
}
