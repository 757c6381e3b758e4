package io.nvlog.derby;

import io.nvlog.derby.internal.database.ServiceProperties;
import java.util.Properties;
import org.apache.derby.impl.db.BasicDatabase;
import org.apache.derby.shared.common.error.StandardException;

/**
 * The guard. While commits may be only in the ring, {@code service.properties} names this class as
 * the kind of database to boot. A Derby without it stops before touching anything, and the name of
 * the class is all that it tells the user. Stored databases hold that name, so it can never change.
 */
public final class AddTheNvlogDerbyJarToRecoverThisDatabase extends BasicDatabase {
  /** Called by Derby. */
  public AddTheNvlogDerbyJarToRecoverThisDatabase() {}

  @Override
  public boolean canSupport(Properties properties) {
    return ServiceProperties.isGuarded(properties) && super.canSupport(properties);
  }

  @Override
  public void boot(boolean create, Properties properties) throws StandardException {
    NvLogFactory.requireRegistered(this);
    super.boot(create, properties);
  }
}
