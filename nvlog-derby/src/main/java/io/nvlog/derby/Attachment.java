package io.nvlog.derby;

import io.nvlog.NvLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;

/**
 * A database's use of its ring, from the handover to the shutdown. It wires the parts together, and
 * keeps the three signs that commits may be only in the ring in an order that any crash can stop:
 *
 * <pre>
 * starting   guard, open mark, label "in use"
 * ending     closed mark, no guard, label "released"
 * </pre>
 */
final class Attachment {
  final RingLog log;
  final Checkpointer checkpointer;
  final CheckpointSchedule schedule;
  final LogRetention retention;
  final LogBackup backup;
  final Replication replication;
  final LogScans scans;
  final RingCopier copier;

  private final Site site;
  private final Path ringPath;
  private final NvLog ring;
  private final RingLabel label;
  private final Drainer drainer;

  /** The booted store that a ring is attached to. */
  record Site(
      DatabaseFolder database,
      LogFolder folder,
      ServiceProperties properties,
      LogToFile stock,
      RawStoreFactory store,
      NvLogFactory factory) {}

  private Attachment(
      Site site,
      RingSettings settings,
      NvLog ring,
      RingCopier copier,
      RecordCodec codec,
      LogIntervals intervals) {
    this.site = site;
    this.ring = ring;
    this.copier = copier;
    ringPath = settings.ring();
    label = new RingLabel(site.database(), copier.mark().bootId(), false);
    drainer = new Drainer(ring, copier, settings.drainLagMillis());
    log = new RingLog(ring, copier, drainer, codec, site.folder(), site.factory());
    var inCheckpoint = new ReentrantLock();
    retention = new LogRetention(site.folder(), site.stock());
    checkpointer = new Checkpointer(log, site.stock(), retention, inCheckpoint);
    schedule = new CheckpointSchedule(log, copier, site.store(), intervals);
    backup = new LogBackup(log, site.folder(), retention, inCheckpoint);
    replication = new Replication(drainer, log, copier);
    scans = new LogScans(log, site.stock(), site.folder());
  }

  /** Takes over where the stock log ends. The caller closes the ring if this fails. */
  static Attachment start(
      Site site, RingSettings settings, NvLog ring, LogIntervals intervals, OpenTransactions open)
      throws IOException, StandardException {
    site.stock().flushAll();
    long endInstant = site.stock().getFirstUnflushedInstantAsLong();
    long lsn = ring.endLsn();
    FileMap map = FileMap.after(endInstant, lsn, intervals.logSwitch());
    String ringName = site.database().storedName(settings.ring());
    var mark = new Mark(false, UUID.randomUUID(), ringName, map, lsn, endInstant, lsn, Map.of());
    var codec = RecordCodec.of(site.stock());
    var copier = RingCopier.open(ring, site.folder(), mark, codec, open);
    try {
      var attachment = new Attachment(site, settings, ring, copier, codec, intervals);
      attachment.begin(settings);
      return attachment;
    } catch (IOException | RuntimeException e) {
      copier.close();
      throw e;
    }
  }

  RingLogger newLogger() {
    return new RingLogger(log, site.stock(), site.factory());
  }

  NvLogStatus.Row status() {
    long drainedLsn = copier.mark().lsn();
    return new NvLogStatus.Row(
        ringPath,
        ring.medium(),
        ring.durability(),
        ring.usesLibpmem(),
        ring.capacity(),
        ring.capacity() - ring.freeBytes(),
        ring.endLsn() - drainedLsn,
        drainer.lagMillis());
  }

  /** A frozen folder is a stock database, so that a copy of it is a backup or a slave. */
  synchronized void freeze() throws StandardException {
    try {
      drainer.freeze();
      site.properties().unguard();
    } catch (IOException e) {
      throw log.cannotFlush(e);
    }
  }

  synchronized void unfreeze() throws StandardException {
    try {
      if (drainer.isFrozen() && log.isRunning()) {
        site.properties().guard();
        drainer.thaw();
      }
    } catch (IOException e) {
      throw log.cannotFlush(e);
    }
  }

  /**
   * Leaves a stock database behind or, if the log has failed, a crashed one. Derby has dropped its
   * lock on the database by now; the ring's lock, which goes last, keeps the next boot out.
   */
  synchronized void close() {
    try (ring;
        copier) {
      try {
        if (log.isRunning()) {
          drainer.freeze();
          site.properties().unguard();
          ring.checkpoint(copier.mark().lsn(), label.encode());
        }
      } finally {
        log.stop(StandardException.newException(SQLState.LOG_NULL));
      }
    } catch (IOException e) {
      Monitor.logMessage("nvlog: the next boot will recover from " + ringPath + ": " + e);
    }
  }

  private void begin(RingSettings settings) throws IOException {
    long lsn = copier.mark().lsn();
    ring.checkpoint(lsn, label.encode());
    copier.setOpen(false); // so that the guard never meets a half-made mark
    site.folder().syncEntries();
    site.properties().store(settings);
    site.properties().guard();
    drainer.thaw();
    ring.checkpoint(lsn, label.withInUse(true).encode());
    schedule.subscribe();
    drainer.start("nvlog-drainer " + site.database().path(), schedule::requestIfDue);
    Monitor.logMessage(
        "nvlog: database %s logs to ring %s, medium %s, durability %s, capacity %d, libpmem %s"
            .formatted(
                site.database().path(),
                ringPath,
                ring.medium(),
                ring.durability(),
                ring.capacity(),
                ring.usesLibpmem() ? "used" : "not used"));
  }
}
