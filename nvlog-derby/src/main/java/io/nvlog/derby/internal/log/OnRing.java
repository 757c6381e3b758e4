package io.nvlog.derby.internal.log;

import io.nvlog.NvLog;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.drain.Drainer;
import io.nvlog.derby.internal.drain.RingCopier;
import io.nvlog.derby.internal.lock.EarlyRelease;
import io.nvlog.derby.internal.record.RecordCodec;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.access.DatabaseInstant;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.iapi.store.raw.ScanHandle;
import org.apache.derby.iapi.store.raw.data.DataFactory;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.iapi.store.raw.log.LogScan;
import org.apache.derby.iapi.store.raw.xact.TransactionFactory;
import org.apache.derby.iapi.store.replication.master.MasterFactory;
import org.apache.derby.impl.store.raw.log.LogCounter;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/** The log on a ring. It wires the parts together, and passes each of Derby's calls to one. */
public final class OnRing implements ActiveLog {
  private final Site site;
  private final RingCopier copier;
  private final Drainer drainer;
  private final RingLog log;
  private final Checkpointer checkpointer;
  private final CheckpointSchedule schedule;
  private final LogRetention retention;
  private final LogBackup backup;
  private final Replication replication;
  private final LogScans scans;
  private final @Nullable EarlyRelease earlyRelease;

  /** The log is frozen at first, and the caller keeps the duty to close the ring and the copier. */
  public OnRing(
      Site site,
      RingSettings settings,
      NvLog ring,
      RingCopier copier,
      RecordCodec codec,
      LogIntervals intervals) {
    this.site = site;
    this.copier = copier;
    drainer = new Drainer(ring, copier, settings.drainLagMillis());
    log = new RingLog(ring, copier, drainer, codec, site.folder(), site.factory());
    var inCheckpoint = new ReentrantLock();
    retention = new LogRetention(site.folder(), site.stock());
    checkpointer = new Checkpointer(log, site.stock(), retention, inCheckpoint);
    schedule = new CheckpointSchedule(log, copier, site.store(), intervals);
    backup = new LogBackup(log, site.folder(), retention, inCheckpoint);
    replication = new Replication(drainer, log, copier);
    scans = new LogScans(log, site.stock(), site.folder());
    earlyRelease = settings.earlyLockRelease() ? startEarlyRelease(site, log) : null;
  }

  /** Starts to drain, and to take checkpoints, in the background. */
  public void startBackgroundWork() {
    schedule.subscribe();
    drainer.start("nvlog-drainer " + site.database().path(), schedule::requestIfDue);
  }

  public RingLog log() {
    return log;
  }

  public Drainer drainer() {
    return drainer;
  }

  public RingCopier copier() {
    return copier;
  }

  @Override
  public RingLogger newLogger() {
    return new RingLogger(log, site.stock(), site.factory(), earlyRelease);
  }

  @Override
  public void flush(@Nullable LogInstant instant) throws StandardException {
    log.requireRunning();
    if (instant != null) {
      log.syncTo((LogCounter) instant);
    }
  }

  @Override
  public boolean checkpoint(
      RawStoreFactory store, DataFactory data, TransactionFactory transactions, boolean wait)
      throws StandardException {
    schedule.checkpointStarts();
    return checkpointer.checkpoint(store, data, transactions, wait);
  }

  @Override
  public void startNewLogFile() throws StandardException {
    log.call(d -> d.freezer().endFile(schedule.logSwitchInterval()));
  }

  @Override
  public LogInstant firstUnflushedInstant() {
    return new LogCounter(log.syncedEndInstant());
  }

  @Override
  public long replicationStartInstant() {
    return replication.startInstant().orElseGet(log::syncedEndInstant);
  }

  @Override
  public LogScan scan(@Nullable LogInstant start, @Nullable LogInstant stop)
      throws StandardException {
    return scans.forwards(start, stop);
  }

  @Override
  public LogScan scanFlushed(LogInstant start) throws StandardException {
    return scans.forwards(start, null);
  }

  @Override
  public ScanHandle scanGroups(DatabaseInstant start, int groups) throws StandardException {
    return scans.ofGroups(start, groups);
  }

  /** A frozen folder is a stock database, so that a copy of it is a backup or a slave. */
  @Override
  public synchronized void freeze() throws StandardException {
    try {
      drainer.freezer().freeze();
      site.properties().unguard();
    } catch (IOException e) {
      throw log.cannotFlush(e);
    }
  }

  @Override
  public synchronized void unfreeze() throws StandardException {
    try {
      if (drainer.freezer().isFrozen() && log.isRunning()) {
        site.properties().guard();
        drainer.freezer().thaw();
      }
    } catch (IOException e) {
      throw log.cannotFlush(e);
    }
  }

  @Override
  public void startBackup(File target) throws StandardException {
    backup.start(target);
  }

  @Override
  public void endBackup(File target) throws StandardException {
    backup.end(target, schedule.logSwitchInterval(), site.stock().logArchived());
  }

  @Override
  public void abortBackup() {
    backup.abort();
  }

  @Override
  public void deleteArchivedFiles() {
    retention.deleteObsolete();
  }

  @Override
  public void startReplication(MasterFactory master) throws StandardException {
    replication.start(master);
  }

  @Override
  public void stopReplication() {
    replication.stop();
  }

  @Override
  public boolean isReplicating() {
    return replication.isMaster();
  }

  @Override
  public @Nullable StandardException markCorrupt(@Nullable StandardException error) {
    log.stop(StandardException.newException(SQLState.LOG_STORE_CORRUPT, error));
    return site.stock().markCorrupt(error);
  }

  private static @Nullable EarlyRelease startEarlyRelease(Site site, RingLog log) {
    if (!(site.store().getLockFactory() instanceof EarlyRelease early)) {
      return null; // the boot warns of it
    }
    early.start(log::commit);
    Monitor.logMessage("nvlog: database %s releases locks early".formatted(site.database().path()));
    return early;
  }
}
