package io.nvlog.derby;

import static java.util.Objects.requireNonNull;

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
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/**
 * The log module that Derby boots for a database with a ring. Applications never call it.
 *
 * <p>Every boot starts on the stock log, which recovers, restores, encrypts and decrypts. The ring
 * takes over in {@link #getLogFactoryProperties}, Derby's first call after all that.
 */
public final class NvLogFactory extends StockLogFactory
    implements ModuleControl, ModuleSupportable {
  private static final String KNOWN_DERBY = "10.17.1.0";
  private static final String PROBE = "derby.__rt.nvlog.probe";

  private final Handover handover = new Handover();
  private @Nullable Properties properties;
  private @Nullable BootRequest request;
  private @Nullable RawStoreFactory store;
  private @Nullable RingBoot ringBoot;

  @FunctionalInterface
  private interface Action {
    void run() throws StandardException;
  }

  @FunctionalInterface
  private interface RingAction {
    void run(Attachment ring) throws StandardException;
  }

  /** Called by Derby. */
  public NvLogFactory() {}

  /** Fails if Derby has the guard but not this factory, and would boot the stock log past it. */
  static void requireRegistered(Object service) throws StandardException {
    var probe = new Properties();
    probe.setProperty(PROBE, "");
    Monitor.bootServiceModule(false, service, NvLogFactory.class.getName(), PROBE, probe);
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
    String version = Monitor.getMonitor().getEngineVersion().getVersionBuildString(false);
    if (!version.equals(KNOWN_DERBY)) {
      throw Refusals.refused(
          "This is Derby %s, and nvlog works only with the internals of %s. Use that version."
              .formatted(version, KNOWN_DERBY));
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
  }

  @Override
  public void setRawStoreFactory(RawStoreFactory rawStore) {
    store = rawStore;
    stock().setRawStoreFactory(rawStore);
  }

  @Override
  public void recover(DataFactory data, TransactionFactory transactions) throws StandardException {
    ringBoot =
        RingBoot.completeLogFiles(requireNonNull(request), stock(), requireNonNull(properties));
    stock().recover(data, transactions);
  }

  /** Derby asks for the flush only when it is changing the encryption of an existing database. */
  @Override
  public void setDatabaseEncrypted(boolean encrypted, boolean flush) throws StandardException {
    if (flush) {
      requireNonNull(ringBoot).prepareForNewKey();
    }
    stock().setDatabaseEncrypted(encrypted, flush);
  }

  @Override
  public void getLogFactoryProperties(PersistentSet set) throws StandardException {
    stock().getLogFactoryProperties(set);
    requireNonNull(ringBoot).tidyUp();
    RingSettings settings = requireNonNull(request).settings();
    // The stock log has no logger if it found its files read-only.
    if (settings != null && handover.attachment() == null && stock().getLogger() != null) {
      LogIntervals intervals = LogIntervals.of(set);
      handover.toRing(
          open ->
              requireNonNull(ringBoot)
                  .attach(settings, requireNonNull(store), this, intervals, open));
    }
  }

  @Override
  public void stop() {
    Attachment ring = attachment();
    if (ring != null) {
      ring.close();
    }
  }

  /** The stock log marks itself and then the data, which calls here with no error. */
  @Override
  public @Nullable StandardException markCorrupt(@Nullable StandardException error) {
    Attachment ring = attachment();
    if (ring != null) {
      ring.log.stop(StandardException.newException(SQLState.LOG_STORE_CORRUPT, error));
    }
    return stock().markCorrupt(error);
  }

  @Override
  public @Nullable Logger getLogger() {
    Attachment ring = attachment();
    if (ring != null) {
      return ring.newLogger();
    }
    Logger onStock = stock().getLogger();
    return onStock == null ? null : new BootLogger(handover, stock(), onStock);
  }

  /** Derby calls this before it changes a data file, so it waits for the files, not the ring. */
  @Override
  public void flush(@Nullable LogInstant instant) throws StandardException {
    either(
        () -> stock().flush(instant),
        ring -> {
          ring.log.requireRunning();
          if (instant != null) {
            ring.log.syncTo((LogCounter) instant);
          }
        });
  }

  @Override
  public boolean checkpoint(
      RawStoreFactory rawStore, DataFactory data, TransactionFactory transactions, boolean wait)
      throws StandardException {
    return handover.either(
        () -> stock().checkpoint(rawStore, data, transactions, wait),
        ring -> {
          ring.schedule.checkpointStarts();
          return ring.checkpointer.checkpoint(rawStore, data, transactions, wait);
        });
  }

  @Override
  public void startNewLogFile() throws StandardException {
    either(
        stock()::startNewLogFile,
        ring -> ring.log.call(drainer -> drainer.endFile(ring.schedule.logSwitchInterval())));
  }

  @Override
  public LogInstant getFirstUnflushedInstant() {
    Attachment ring = attachment();
    return ring != null
        ? new LogCounter(ring.log.syncedEndInstant())
        : stock().getFirstUnflushedInstant();
  }

  /** Only a replication master calls this. */
  @Override
  public long getFirstUnflushedInstantAsLong() {
    Attachment ring = attachment();
    return ring != null
        ? ring.replication.startInstant().orElseGet(ring.log::syncedEndInstant)
        : stock().getFirstUnflushedInstantAsLong();
  }

  @Override
  public LogScan openForwardsScan(@Nullable LogInstant start, @Nullable LogInstant stop)
      throws StandardException {
    return handover.either(
        () -> stock().openForwardsScan(start, stop), ring -> ring.scans.forwards(start, stop));
  }

  @Override
  public LogScan openForwardsFlushedScan(LogInstant start) throws StandardException {
    return handover.either(
        () -> stock().openForwardsFlushedScan(start), ring -> ring.scans.forwards(start, null));
  }

  @Override
  public ScanHandle openFlushedScan(DatabaseInstant start, int groups) throws StandardException {
    return handover.either(
        () -> stock().openFlushedScan(start, groups), ring -> ring.scans.ofGroups(start, groups));
  }

  @Override
  public void freezePersistentStore() throws StandardException {
    either(stock()::freezePersistentStore, Attachment::freeze);
  }

  @Override
  public void unfreezePersistentStore() throws StandardException {
    either(stock()::unfreezePersistentStore, Attachment::unfreeze);
  }

  @Override
  public void startLogBackup(File target) throws StandardException {
    either(() -> stock().startLogBackup(target), ring -> ring.backup.start(target));
  }

  @Override
  public void endLogBackup(File target) throws StandardException {
    either(
        () -> stock().endLogBackup(target),
        ring -> ring.backup.end(target, ring.schedule.logSwitchInterval(), logArchived()));
  }

  @Override
  public void abortLogBackup() {
    Attachment ring = attachment();
    if (ring != null) {
      ring.backup.abort();
    } else {
      stock().abortLogBackup();
    }
  }

  @Override
  public void deleteOnlineArchivedLogFiles() {
    Attachment ring = attachment();
    if (ring != null) {
      ring.retention.deleteObsolete();
    } else {
      stock().deleteOnlineArchivedLogFiles();
    }
  }

  @Override
  public void startReplicationMasterRole(MasterFactory master) throws StandardException {
    either(
        () -> stock().startReplicationMasterRole(master), ring -> ring.replication.start(master));
  }

  @Override
  public void stopReplicationMasterRole() {
    Attachment ring = attachment();
    if (ring != null) {
      ring.replication.stop();
    } else {
      stock().stopReplicationMasterRole();
    }
  }

  @Override
  public boolean inReplicationMasterMode() {
    Attachment ring = attachment();
    return ring != null ? ring.replication.isMaster() : stock().inReplicationMasterMode();
  }

  @Nullable Attachment attachment() {
    return handover.attachment();
  }

  /** A slave appends its master's records at the master's positions, so it runs the stock log. */
  private static boolean canWriteLog(Properties boot) {
    return PersistentService.DIRECTORY.equals(boot.getProperty(PersistentService.TYPE))
        && !LogFactory.RT_READONLY.equals(boot.getProperty(LogFactory.RUNTIME_ATTRIBUTES))
        && boot.getProperty(SlaveFactory.REPLICATION_MODE) == null;
  }

  private void either(Action onStock, RingAction onRing) throws StandardException {
    handover.<@Nullable Void>either(
        () -> {
          onStock.run();
          return null;
        },
        ring -> {
          onRing.run(ring);
          return null;
        });
  }
}
