package io.nvlog.derby.internal.log;

import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.drain.LogFolder;
import org.apache.derby.iapi.store.raw.Corruptable;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.impl.store.raw.log.LogToFile;

/**
 * The booted store that a ring is attached to.
 *
 * @param factory the log module that Derby sees, through which a failure stops the store
 */
public record Site(
    DatabaseFolder database,
    LogFolder folder,
    ServiceProperties properties,
    LogToFile stock,
    RawStoreFactory store,
    Corruptable factory) {}
