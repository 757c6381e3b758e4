package io.nvlog.derby.internal.log;

import java.io.File;
import org.apache.derby.iapi.store.access.DatabaseInstant;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.iapi.store.raw.ScanHandle;
import org.apache.derby.iapi.store.raw.data.DataFactory;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.log.LogScan;
import org.apache.derby.iapi.store.raw.log.Logger;
import org.apache.derby.iapi.store.raw.xact.TransactionFactory;
import org.apache.derby.iapi.store.replication.master.MasterFactory;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/** Derby's own log, which runs every boot, and the whole life of a database without a ring. */
public record OnStock(LogToFile stock, Handover handover) implements ActiveLog {
  @Override
  public @Nullable Logger newLogger() {
    Logger logger = stock.getLogger();
    return logger == null ? null : new BootLogger(handover, stock, logger);
  }

  @Override
  public void flush(@Nullable LogInstant instant) throws StandardException {
    stock.flush(instant);
  }

  @Override
  public boolean checkpoint(
      RawStoreFactory store, DataFactory data, TransactionFactory transactions, boolean wait)
      throws StandardException {
    return stock.checkpoint(store, data, transactions, wait);
  }

  @Override
  public void startNewLogFile() throws StandardException {
    stock.startNewLogFile();
  }

  @Override
  public LogInstant firstUnflushedInstant() {
    return stock.getFirstUnflushedInstant();
  }

  @Override
  public long replicationStartInstant() {
    return stock.getFirstUnflushedInstantAsLong();
  }

  @Override
  public LogScan scan(@Nullable LogInstant start, @Nullable LogInstant stop)
      throws StandardException {
    return stock.openForwardsScan(start, stop);
  }

  @Override
  public LogScan scanFlushed(LogInstant start) throws StandardException {
    return stock.openForwardsFlushedScan(start);
  }

  @Override
  public ScanHandle scanGroups(DatabaseInstant start, int groups) throws StandardException {
    return stock.openFlushedScan(start, groups);
  }

  @Override
  public void freeze() throws StandardException {
    stock.freezePersistentStore();
  }

  @Override
  public void unfreeze() throws StandardException {
    stock.unfreezePersistentStore();
  }

  @Override
  public void startBackup(File target) throws StandardException {
    stock.startLogBackup(target);
  }

  @Override
  public void endBackup(File target) throws StandardException {
    stock.endLogBackup(target);
  }

  @Override
  public void abortBackup() {
    stock.abortLogBackup();
  }

  @Override
  public void deleteArchivedFiles() {
    stock.deleteOnlineArchivedLogFiles();
  }

  @Override
  public void startReplication(MasterFactory master) throws StandardException {
    stock.startReplicationMasterRole(master);
  }

  @Override
  public void stopReplication() {
    stock.stopReplicationMasterRole();
  }

  @Override
  public boolean isReplicating() {
    return stock.inReplicationMasterMode();
  }

  @Override
  public @Nullable StandardException markCorrupt(@Nullable StandardException error) {
    return stock.markCorrupt(error);
  }
}
