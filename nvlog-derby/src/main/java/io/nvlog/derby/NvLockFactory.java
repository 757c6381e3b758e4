package io.nvlog.derby;

import io.nvlog.derby.internal.boot.BootRequest;
import io.nvlog.derby.internal.boot.DerbyVersion;
import io.nvlog.derby.internal.lock.EarlyReleaseLocks;
import java.util.Properties;
import org.apache.derby.iapi.services.monitor.ModuleSupportable;

/**
 * The lock manager that Derby boots for a database with {@code nvlogEarlyLockRelease=true}. Every
 * other database gets Derby's own. Applications never call it.
 *
 * <p>It boots before a login can be checked, so it also comes if only the URL or only the stored
 * settings ask for it. It releases nothing early until the log tells it to.
 */
public final class NvLockFactory extends EarlyReleaseLocks implements ModuleSupportable {
  /** Called by Derby. */
  public NvLockFactory() {}

  @Override
  public boolean canSupport(Properties boot) {
    return BootRequest.mayReleaseLocksEarly(boot) && DerbyVersion.isKnown();
  }
}
