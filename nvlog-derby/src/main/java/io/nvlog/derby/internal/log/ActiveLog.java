package io.nvlog.derby.internal.log;

import java.io.File;
import org.apache.derby.iapi.store.access.DatabaseInstant;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.iapi.store.raw.ScanHandle;
import org.apache.derby.iapi.store.raw.data.DataFactory;
import org.apache.derby.iapi.store.raw.log.LogFactory;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.log.LogScan;
import org.apache.derby.iapi.store.raw.log.Logger;
import org.apache.derby.iapi.store.raw.xact.TransactionFactory;
import org.apache.derby.iapi.store.replication.master.MasterFactory;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * The log that is in charge of a database: Derby's own during a boot, and the ring after the {@link
 * Handover}. These are the duties of a {@link LogFactory} in which the two differ.
 */
public sealed interface ActiveLog permits OnStock, OnRing {
  /** Returns a logger for one of Derby's transaction objects, or null if the log is read-only. */
  @Nullable Logger newLogger();

  /** Returns once the log files durably hold the record at {@code instant}. */
  void flush(@Nullable LogInstant instant) throws StandardException;

  boolean checkpoint(
      RawStoreFactory store, DataFactory data, TransactionFactory transactions, boolean wait)
      throws StandardException;

  void startNewLogFile() throws StandardException;

  LogInstant firstUnflushedInstant();

  /** Returns where the log of a replication slave has to end. */
  long replicationStartInstant();

  LogScan scan(@Nullable LogInstant start, @Nullable LogInstant stop) throws StandardException;

  LogScan scanFlushed(LogInstant start) throws StandardException;

  ScanHandle scanGroups(DatabaseInstant start, int groups) throws StandardException;

  void freeze() throws StandardException;

  void unfreeze() throws StandardException;

  void startBackup(File target) throws StandardException;

  void endBackup(File target) throws StandardException;

  void abortBackup();

  void deleteArchivedFiles();

  void startReplication(MasterFactory master) throws StandardException;

  void stopReplication();

  boolean isReplicating();

  /** Fails all later work. Returns {@code error}. */
  @Nullable StandardException markCorrupt(@Nullable StandardException error);
}
