package io.nvlog.narayana;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import com.arjuna.common.util.propertyservice.PropertiesFactory;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * The tables that this JVM has open. Narayana makes a store for each of three roles. Those that
 * name one folder share a table, as its file stores would share their files.
 */
final class OpenTables {
  static final String FILE_NAME = "store.nvlog";

  /** EX_IOERR of sysexits.h. */
  static final int HALT_STATUS = 74;

  private static final long SWEEP_DELAY_MILLIS = 10;
  private static final ScheduledThreadPoolExecutor SWEEPER =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().daemon().name("nvlog-narayana-sweeper").factory());

  // Guarded by the class.
  private static final Map<Path, Table> TABLES = new HashMap<>();
  private static final IdentityHashMap<Table, Integer> USERS = new IdentityHashMap<>();
  private static boolean exiting;

  static {
    SWEEPER.prestartCoreThread(); // so that a shortage of threads cannot fail a commit later
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(OpenTables::onExit, "nvlog-narayana-exit"));
    } catch (IllegalStateException e) {
      exiting = true;
    }
  }

  private OpenTables() {}

  /** Returns the table of a store's folder, which the caller has to release. */
  static synchronized Table acquire(Path folder, FileStores predecessors)
      throws ObjectStoreException {
    NvLogEnvironmentBean options = BeanPopulator.getDefaultInstance(NvLogEnvironmentBean.class);
    try {
      NvLogEnvironmentBean.refuseMistakesIn(PropertiesFactory.getDefaultProperties());
      predecessors.refuseUnless(options.isImportFileStore());
      Folders.create(folder);
      Path file = folder.toRealPath().resolve(FILE_NAME);
      Table table = TABLES.get(file);
      if (table == null) {
        table = open(builder(file, options), options);
        TABLES.put(file, table);
      }
      USERS.merge(table, 1, Integer::sum);
      try {
        if (options.isSyncDeletes() || exiting) {
          table.stopDeferring();
        }
        if (options.isImportFileStore()) {
          predecessors.moveInto(table);
        }
        return table;
      } catch (IOException | ObjectStoreException | RuntimeException e) {
        release(table);
        throw e;
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new ObjectStoreException("cannot open the store in " + folder + ": " + e, e);
    }
  }

  private static NvLogBuilder builder(Path file, NvLogEnvironmentBean options) throws IOException {
    long capacity = options.capacityBytes();
    NvLogBuilder builder = NvLog.builder(file).capacity(capacity).medium(options.parsedMedium());
    if (Files.exists(file) && NvLog.describe(file).capacity() < capacity) {
      NvLog.resize(file, capacity);
    }
    return builder;
  }

  static Table open(NvLogBuilder log, NvLogEnvironmentBean options) throws IOException {
    return Table.open(
        log,
        sweep -> {
          var _ = SWEEPER.schedule(sweep, SWEEP_DELAY_MILLIS, MILLISECONDS);
        },
        options.isHaltOnFailure() ? () -> Runtime.getRuntime().halt(HALT_STATUS) : () -> {});
  }

  /** Closes a table once its last user has gone. */
  static synchronized void release(Table table) {
    if (USERS.merge(table, -1, Integer::sum) == 0) {
      USERS.remove(table);
      TABLES.values().remove(table);
      try {
        table.close();
      } catch (ObjectStoreException e) {
        Table.LOGGER.log(Level.WARNING, "the store did not stop cleanly", e);
      }
    }
  }

  /** The tables stay open, because other shutdown hooks may still have transactions to finish. */
  private static synchronized void onExit() {
    exiting = true;
    for (Table table : TABLES.values()) {
      try {
        table.stopDeferring();
      } catch (ObjectStoreException e) {
        Table.LOGGER.log(Level.WARNING, "the last removals were not written", e);
      }
    }
  }
}
