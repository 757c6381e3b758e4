package io.nvlog.derby.internal.boot;

import static java.util.Objects.requireNonNull;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.derby.internal.boot.RingCustody.Standing;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.database.Warnings;
import io.nvlog.derby.internal.drain.LogFolder;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.internal.drain.OpenTransactions;
import io.nvlog.derby.internal.lock.EarlyRelease;
import io.nvlog.derby.internal.log.Handover;
import io.nvlog.derby.internal.log.LogIntervals;
import io.nvlog.derby.internal.log.OnRing;
import io.nvlog.derby.internal.log.Site;
import io.nvlog.derby.internal.record.RecordCodec;
import io.nvlog.derby.internal.workarounds.OldKey;
import io.nvlog.error.LogLockedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.property.PropertyUtil;
import org.apache.derby.iapi.store.raw.Corruptable;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Property;
import org.apache.derby.shared.common.reference.SQLState;
import org.jspecify.annotations.Nullable;

/**
 * The steps that nvlog adds to a boot, in the order in which they come.
 *
 * <p>The last step <em>settles</em> which log the database runs on. Until then it is on the stock
 * log, with no connection. {@link Logins} decides when to settle, and with whose URL.
 */
public final class RingBoot {
  private final BootRequest request;
  private final History history;
  private final Site site;
  private final Handover handover;
  private final Warnings warnings = new Warnings();
  private @Nullable Mark mark;
  private @Nullable LogIntervals intervals;
  private boolean closed;
  private volatile @Nullable BootRequest settled;
  private volatile @Nullable Attachment attachment;

  /** A step that may fail on a file. */
  @FunctionalInterface
  private interface Step {
    void run() throws IOException, StandardException;
  }

  /** Takes the properties that Derby booted the log with, and the log module itself. */
  public RingBoot(
      BootRequest request,
      Properties live,
      LogToFile stock,
      Handover handover,
      RawStoreFactory store,
      Corruptable factory)
      throws StandardException {
    this.request = request;
    this.handover = handover;
    history = History.of(live);
    String durability = PropertyUtil.getSystemProperty(Property.DURABILITY_PROPERTY);
    var folder =
        new LogFolder(
            Path.of(stock.getLogDirectory().getPath()).toAbsolutePath(),
            Storage.current,
            !Property.DURABILITY_TESTMODE_NO_SYNC.equalsIgnoreCase(durability));
    var properties = new ServiceProperties(live, request.database(), folder.storage());
    site = new Site(request.database(), folder, properties, stock, store, factory);
  }

  /** Before Derby's recovery: leaves a stock database, or refuses and leaves all as it was. */
  public void completeLogFiles() throws StandardException {
    if (request.settings() != null && !history.replacing()) {
      requireKnownLogFormat();
    }
    refuseOnFailure(
        () -> {
          mark =
              new RingRecovery(
                      request, history, site.folder(), RecordCodec.of(site.stock()), warnings)
                  .run();
          site.properties().unguard();
          RingSettings stored = request.stored();
          if (stored != null && history.replacing()) {
            site.properties().store(stored.toAttributes()); // they may be the replaced database's
          }
        });
  }

  /** Before the database gets a new key, or none: the ring holds log under the old one. */
  public void prepareForNewKey() throws StandardException {
    refuseOnFailure(
        () -> {
          retireRings(request, null);
          if (site.stock().databaseEncrypted()) {
            new OldKey(site.database(), site.properties()).note();
          }
        });
  }

  /** After Derby's recovery, and after any change of encryption. */
  public synchronized void storeIsUp(LogIntervals configured) throws StandardException {
    intervals = configured;
    refuseOnFailure(() -> new OldKey(site.database(), site.properties()).forget());
  }

  /** Returns null while the database is on the stock log. */
  public @Nullable Attachment attachment() {
    return attachment;
  }

  /** Lets go of the ring, when Derby stops the database. */
  public synchronized void close() {
    closed = true;
    Attachment current = attachment;
    if (current != null) {
      current.close();
    }
  }

  Warnings warnings() {
    return warnings;
  }

  boolean isSettled() {
    return settled != null;
  }

  /** Returns what a URL asks for, against the settings that are stored now. */
  BootRequest requestOf(Properties url) throws StandardException {
    BootRequest done = settled;
    try {
      return (done == null ? request : done).withUrl(url);
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  /** Puts the database on the log that is asked for, unless that is settled already. */
  synchronized void settle(BootRequest asked) throws StandardException {
    if (closed) {
      throw StandardException.newException(
          SQLState.SHUTDOWN_DATABASE, site.database().path().toString());
    }
    if (settled != null) {
      return;
    }
    RingSettings settings = asked.settings();
    if (settings == null) {
      refuseOnFailure(() -> detach(asked));
    } else if (site.stock().getLogger() != null) { // it has none if it found its files read-only
      requireKnownLogFormat();
      handover.toRing(open -> attach(asked, settings, open));
      if (settings.earlyLockRelease() && !(site.store().getLockFactory() instanceof EarlyRelease)) {
        warnings.add(
            Warnings.NOT_IN_EFFECT,
            RingSettings.EARLY_LOCK_RELEASE
                + " is stored, but not in effect: Derby has booted its own lock manager. Boot the"
                + " database again. On the module path, register nvlog's in derby.properties"
                + " first.");
      }
    }
    settled = asked.carriedOut();
  }

  private OnRing attach(BootRequest asked, RingSettings settings, OpenTransactions open)
      throws StandardException {
    try {
      NvLog ring = claim(asked, settings);
      try {
        retireRings(asked, settings.ring());
        Attachment started = start(settings, ring, open);
        attachment = started;
        return started.onRing();
      } catch (IOException | StandardException | RuntimeException | Error e) {
        ring.close();
        throw e;
      }
    } catch (IOException | IllegalArgumentException e) {
      throw refusal(e);
    }
  }

  private NvLog claim(BootRequest asked, RingSettings settings)
      throws IOException, StandardException {
    RingCustody custody = custodyFor(asked);
    if (!settings.ring().equals(asked.storedRing())) {
      custody.requireUsable(settings.ring());
      site.properties().noteNewRing(settings.ringName());
    }
    try {
      return filesIn(custody).claim(settings, mediumFor(settings.medium()));
    } catch (IOException | StandardException | IllegalArgumentException e) {
      site.properties().forgetNewRing();
      throw e;
    }
  }

  /**
   * A failure may leave the mark open. The stock log must then write nothing more, not even the
   * checkpoint of the shutdown that follows, since the next boot would cut that away.
   */
  private Attachment start(RingSettings settings, NvLog ring, OpenTransactions open)
      throws StandardException {
    try {
      Mark last = history.restoring() ? null : mark;
      return Attachment.start(site, settings, ring, requireNonNull(intervals), open, last);
    } catch (IOException | RuntimeException | Error e) {
      throw site.stock().markCorrupt(refusal(e));
    }
  }

  private void detach(BootRequest asked) throws IOException {
    retireRings(asked, null);
    site.properties().forgetSettings();
    MarkFile.delete(site.folder());
    Monitor.logMessage("nvlog: database " + site.database().path() + " is on the stock log");
  }

  /** Gives up every ring that the database has had, but for the one that it keeps. */
  private void retireRings(BootRequest asked, @Nullable Path kept) throws IOException {
    RingCustody custody = custodyFor(asked);
    Set<Path> rings = new HashSet<>();
    Optional.ofNullable(asked.storedRing()).ifPresent(rings::add);
    Optional.ofNullable(custody.ringInMark()).ifPresent(rings::add);
    Path named = asked.urlRing();
    if (named != null
        && !named.equals(kept)
        && custody.inspect(named).standing() == Standing.CURRENT) {
      rings.add(named); // the user has moved it there
    }
    rings.remove(kept);
    for (Path ring : rings) {
      filesIn(custody).retire(ring);
    }
  }

  private RingCustody custodyFor(BootRequest asked) {
    return new RingCustody(asked, history, site.folder().storage(), mark);
  }

  private RingFiles filesIn(RingCustody custody) {
    return new RingFiles(custody, site.folder().storage(), warnings);
  }

  private void requireKnownLogFormat() throws StandardException {
    if (!site.stock().checkVersion(10, 1, null)) {
      throw Refusals.refused("The log is in Derby 10.0's format. Boot once with upgrade=true.");
    }
  }

  /** Under {@code durability=test} Derby promises only to outlive the process, and never syncs. */
  private Medium mediumFor(Medium wanted) {
    boolean maySync = wanted == Medium.AUTO || wanted == Medium.FILE;
    return maySync && !site.folder().syncs() ? Medium.PAGE_CACHE : wanted;
  }

  private static void refuseOnFailure(Step step) throws StandardException {
    try {
      step.run();
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  private static StandardException refusal(Throwable e) {
    String advice =
        e instanceof LogLockedException ? ". Shut down whatever is using it first." : "";
    return Refusals.refused("Cannot use the ring or the log files: " + e + advice, e);
  }
}
