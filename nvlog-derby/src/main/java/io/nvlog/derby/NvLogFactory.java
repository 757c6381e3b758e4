package io.nvlog.derby;

import static java.util.Objects.requireNonNull;

import io.nvlog.derby.internal.boot.Attachment;
import io.nvlog.derby.internal.boot.BootRequest;
import io.nvlog.derby.internal.boot.DerbyVersion;
import io.nvlog.derby.internal.boot.RingBoot;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.log.ActiveLog;
import io.nvlog.derby.internal.log.Handover;
import io.nvlog.derby.internal.log.LogIntervals;
import io.nvlog.derby.internal.workarounds.FailedStore;
import java.io.File;
import java.io.IOException;
import java.util.Properties;
import org.apache.derby.iapi.services.monitor.ModuleControl;
import org.apache.derby.iapi.services.monitor.ModuleSupportable;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.monitor.PersistentService;
import org.apache.derby.iapi.services.property.PersistentSet;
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
import org.apache.derby.iapi.store.replication.slave.SlaveFactory;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * The log module that Derby boots for a database with a ring. Applications never call it.
 *
 * <p>Every boot starts on the stock log, which recovers, restores, encrypts and decrypts. The ring
 * takes over when the whole database is up; see {@link RingBoot}.
 */
public final class NvLogFactory extends StockLogFactory
    implements ModuleControl, ModuleSupportable {
  private static final String PROBE = "derby.__rt.nvlog.probe";

  private @Nullable Handover handover;
  private @Nullable Properties properties;
  private @Nullable BootRequest request;
  private @Nullable RawStoreFactory store;
  private volatile @Nullable RingBoot ringBoot;
  private volatile @Nullable FailedStore failure;

  /** Called by Derby. */
  public NvLogFactory() {}

  /** Fails if Derby has the guard but not this factory, and would boot the stock log past it. */
  static void requireRegistered(Object service) throws StandardException {
    var probe = new Properties();
    probe.setProperty(PROBE, "");
    Monitor.bootServiceModule(false, service, NvLogFactory.class.getName(), PROBE, probe);
  }

  /** Returns the ring of a running database, or null if it is on the stock log. */
  static @Nullable Attachment attachmentOf(Object database) {
    return Monitor.getServiceModule(database, LogFactory.MODULE) instanceof NvLogFactory log
        ? log.attachment()
        : null;
  }

  @Override
  public boolean canSupport(Properties boot) {
    // A guarded database must never fall to another log, even if this one then has to refuse it.
    if (boot.containsKey(PROBE) || ServiceProperties.isGuarded(boot)) {
      return true;
    }
    if (!BootRequest.concernsNvlog(boot)) {
      return false;
    }
    if (!canWriteLog(boot)) {
      Monitor.logMessage(
          "nvlog: database %s gets no ring: it is read-only, a slave, or not in a plain folder"
              .formatted(boot.getProperty(PersistentService.ROOT)));
      return false;
    }
    return true;
  }

  @Override
  public void boot(boolean create, Properties boot) throws StandardException {
    if (boot.containsKey(PROBE)) {
      return;
    }
    DerbyVersion.require();
    if (!NvLogDatabase.isBooting()) {
      throw Refusals.refused(
          "Derby has nvlog's log module, but not its guard. Register both in derby.properties.");
    }
    if (!canWriteLog(boot)) {
      throw Refusals.refused(
          "The database was not shut down cleanly, and its last commits may be only in its ring."
              + " Boot it once from a writable folder, and not as a slave, then shut it down.");
    }
    try {
      request = BootRequest.parse(boot);
    } catch (IOException e) {
      throw Refusals.refused("Cannot find the database's folder or its ring's: " + e, e);
    }
    properties = boot;
    bootStock(create, boot);
    handover = new Handover(stock());
  }

  @Override
  public void setRawStoreFactory(RawStoreFactory rawStore) {
    store = rawStore;
    stock().setRawStoreFactory(rawStore);
  }

  @Override
  public void recover(DataFactory data, TransactionFactory transactions) throws StandardException {
    ringBoot =
        new RingBoot(
            requireNonNull(request),
            requireNonNull(properties),
            stock(),
            handover(),
            requireNonNull(store),
            this);
    ringBoot().completeLogFiles();
    stock().recover(data, transactions);
  }

  /** Derby asks for the flush only when it is changing the encryption of an existing database. */
  @Override
  public void setDatabaseEncrypted(boolean encrypted, boolean flush) throws StandardException {
    if (flush) {
      ringBoot().prepareForNewKey();
    }
    stock().setDatabaseEncrypted(encrypted, flush);
  }

  @Override
  public void getLogFactoryProperties(PersistentSet set) throws StandardException {
    stock().getLogFactoryProperties(set);
    ringBoot().storeIsUp(LogIntervals.of(set));
  }

  @Override
  public void stop() {
    RingBoot boot = ringBoot;
    if (boot != null) {
      boot.close();
    }
  }

  /** The stock log marks itself and then the data, which calls here with no error. */
  @Override
  public @Nullable StandardException markCorrupt(@Nullable StandardException error) {
    FailedStore listener = failure;
    if (listener != null) {
      listener.failed(error);
    }
    return handover().active().markCorrupt(error);
  }

  @Override
  public @Nullable Logger getLogger() {
    return handover().active().newLogger();
  }

  /** Derby calls this before it changes a data file, so it waits for the files, not the ring. */
  @Override
  public void flush(@Nullable LogInstant instant) throws StandardException {
    handover().run(log -> log.flush(instant));
  }

  @Override
  public boolean checkpoint(
      RawStoreFactory rawStore, DataFactory data, TransactionFactory transactions, boolean wait)
      throws StandardException {
    return handover().call(log -> log.checkpoint(rawStore, data, transactions, wait));
  }

  @Override
  public void startNewLogFile() throws StandardException {
    handover().run(ActiveLog::startNewLogFile);
  }

  @Override
  public LogInstant getFirstUnflushedInstant() {
    return handover().active().firstUnflushedInstant();
  }

  /** Only a replication master calls this. */
  @Override
  public long getFirstUnflushedInstantAsLong() {
    return handover().active().replicationStartInstant();
  }

  @Override
  public LogScan openForwardsScan(@Nullable LogInstant start, @Nullable LogInstant stop)
      throws StandardException {
    return handover().call(log -> log.scan(start, stop));
  }

  @Override
  public LogScan openForwardsFlushedScan(LogInstant start) throws StandardException {
    return handover().call(log -> log.scanFlushed(start));
  }

  @Override
  public ScanHandle openFlushedScan(DatabaseInstant start, int groups) throws StandardException {
    return handover().call(log -> log.scanGroups(start, groups));
  }

  @Override
  public void freezePersistentStore() throws StandardException {
    handover().run(ActiveLog::freeze);
  }

  @Override
  public void unfreezePersistentStore() throws StandardException {
    handover().run(ActiveLog::unfreeze);
  }

  @Override
  public void startLogBackup(File target) throws StandardException {
    handover().run(log -> log.startBackup(target));
  }

  @Override
  public void endLogBackup(File target) throws StandardException {
    handover().run(log -> log.endBackup(target));
  }

  @Override
  public void abortLogBackup() {
    handover().active().abortBackup();
  }

  @Override
  public void deleteOnlineArchivedLogFiles() {
    handover().active().deleteArchivedFiles();
  }

  @Override
  public void startReplicationMasterRole(MasterFactory master) throws StandardException {
    handover().run(log -> log.startReplication(master));
  }

  @Override
  public void stopReplicationMasterRole() {
    handover().active().stopReplication();
  }

  @Override
  public boolean inReplicationMasterMode() {
    return handover().active().isReplicating();
  }

  @Nullable Attachment attachment() {
    return ringBoot().attachment();
  }

  RingBoot ringBoot() {
    return requireNonNull(ringBoot, "the log has not been recovered");
  }

  void reportFailuresTo(FailedStore listener) {
    failure = listener;
  }

  /** A slave appends its master's records at the master's positions, so it runs the stock log. */
  private static boolean canWriteLog(Properties boot) {
    return PersistentService.DIRECTORY.equals(boot.getProperty(PersistentService.TYPE))
        && !LogFactory.RT_READONLY.equals(boot.getProperty(LogFactory.RUNTIME_ATTRIBUTES))
        && boot.getProperty(SlaveFactory.REPLICATION_MODE) == null;
  }

  private Handover handover() {
    return requireNonNull(handover, "the log has not been booted");
  }
}
