package io.nvlog.derby.internal.boot;

import io.nvlog.NvLog;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.drain.Drainer;
import io.nvlog.derby.internal.drain.FileMap;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.drain.OpenTransactions;
import io.nvlog.derby.internal.drain.RingCopier;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.derby.internal.log.LogIntervals;
import io.nvlog.derby.internal.log.OnRing;
import io.nvlog.derby.internal.log.RingLog;
import io.nvlog.derby.internal.log.Site;
import io.nvlog.derby.internal.record.RecordCodec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/**
 * A database's use of its ring, from the handover to the shutdown. It keeps the three signs that
 * commits may be only in the ring in an order that any crash can stop:
 *
 * <pre>
 * starting   guard, open mark, label "in use"
 * ending     closed mark, no guard, label "released"
 * JVM exit   mark "kept up", label "released"; the guard stays, as Derby may go on writing
 * </pre>
 */
public final class Attachment {
  private final OnRing onRing;
  private final RingLog log;
  private final RingCopier copier;
  private final Site site;
  private final Path ringPath;
  private final NvLog ring;
  private final RingLabel label;
  private final Drainer drainer;
  private final Thread exitHook;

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
    label = new RingLabel(site.database().path(), copier.mark().attachmentId(), false);
    onRing = new OnRing(site, settings, ring, copier, codec, intervals);
    log = onRing.log();
    drainer = onRing.drainer();
    exitHook =
        Thread.ofPlatform()
            .name("nvlog-exit " + site.database().path())
            .unstarted(this::prepareForExit);
  }

  /**
   * Takes over where the stock log ends. The caller closes the ring if this fails.
   *
   * @param last the closed mark of the last boot, if these are still the files that it speaks of
   */
  public static Attachment start(
      Site site,
      RingSettings settings,
      NvLog ring,
      LogIntervals intervals,
      OpenTransactions open,
      @Nullable Mark last)
      throws IOException, StandardException {
    site.stock().flushAll();
    long endInstant = site.stock().getFirstUnflushedInstantAsLong();
    long lsn = ring.endLsn();
    FileMap resumed =
        last == null ? null : last.mapToResume(endInstant, lsn, intervals.logSwitch());
    FileMap map = resumed != null ? resumed : FileMap.after(endInstant, lsn, intervals.logSwitch());
    var mark =
        new Mark(
            false,
            false,
            UUID.randomUUID(),
            settings.ringName(),
            map,
            lsn,
            endInstant,
            lsn,
            Map.of());
    var codec = RecordCodec.of(site.stock());
    var copier = RingCopier.open(ring, site.folder(), mark, codec, open);
    try {
      if (resumed == null) {
        copier.syncFiles(); // the stock log does not sync the folder
      }
      var attachment = new Attachment(site, settings, ring, copier, codec, intervals);
      attachment.begin(settings);
      return attachment;
    } catch (IOException | StandardException | RuntimeException e) {
      copier.close();
      throw e;
    }
  }

  public OnRing onRing() {
    return onRing;
  }

  public RingStatus status() {
    long drainedLsn = copier.mark().lsn();
    return new RingStatus(
        ringPath,
        ring.medium(),
        ring.durability(),
        ring.usesLibpmem(),
        ring.capacity(),
        ring.capacity() - ring.freeBytes(),
        ring.endLsn() - drainedLsn,
        drainer.lagMillis());
  }

  /**
   * Leaves a stock database behind or, if the log has failed, a crashed one. Derby has dropped its
   * lock on the database by now; the ring's lock, which goes last, keeps the next boot out.
   */
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException exiting) {
      // The hook and this may run in either order.
    }
    synchronized (onRing) { // as a freeze and a thaw are
      release();
    }
  }

  /**
   * Most applications exit without shutting Derby down. Other shutdown hooks and daemon threads may
   * still commit, so the database keeps running, but no longer leaves a commit only in the ring.
   */
  private void prepareForExit() {
    synchronized (onRing) {
      try {
        if (log.isRunning()) {
          drainer.keepUp(label.encode());
        }
      } catch (IOException e) {
        noteThatRingIsNeeded(e);
      }
    }
  }

  private void noteThatRingIsNeeded(IOException cause) {
    Monitor.logMessage("nvlog: the next boot will recover from " + ringPath + ": " + cause);
  }

  private void release() {
    try (ring;
        copier) {
      try {
        if (log.isRunning()) {
          drainer.freezer().freeze();
          site.properties().unguard();
          ring.checkpoint(copier.mark().lsn(), label.encode());
        }
      } finally {
        log.stop(StandardException.newException(SQLState.LOG_NULL));
      }
    } catch (IOException e) {
      noteThatRingIsNeeded(e);
    }
  }

  private void begin(RingSettings settings) throws IOException, StandardException {
    long lsn = copier.mark().lsn();
    ring.checkpoint(lsn, label.encode());
    copier.makeMarkIfMissing(); // so that the guard never meets a half-made mark
    site.properties().store(settings.toAttributes());
    site.properties().guard();
    drainer.freezer().thaw();
    ring.checkpoint(lsn, label.withInUse(true).encode());
    try {
      Runtime.getRuntime().addShutdownHook(exitHook);
    } catch (IllegalStateException exiting) {
      drainer.keepUp(label.encode()); // a shutdown hook is booting the database
    }
    onRing.startBackgroundWork();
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
