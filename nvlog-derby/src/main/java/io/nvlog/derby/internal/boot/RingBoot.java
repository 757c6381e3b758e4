package io.nvlog.derby.internal.boot;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.LogFolder;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.drain.MarkFile;
import io.nvlog.derby.internal.drain.OpenTransactions;
import io.nvlog.derby.internal.log.LogIntervals;
import io.nvlog.derby.internal.log.Site;
import io.nvlog.derby.internal.record.RecordCodec;
import io.nvlog.derby.internal.workarounds.OldKey;
import io.nvlog.error.LogLockedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.property.PropertyUtil;
import org.apache.derby.iapi.store.raw.Corruptable;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Property;

/** The steps that nvlog adds to a boot, in the order in which they come. */
public final class RingBoot {
  private final BootRequest request;
  private final LogToFile stock;
  private final LogFolder folder;
  private final ServiceProperties properties;
  private final RingCustody custody;

  private RingBoot(
      BootRequest request,
      LogToFile stock,
      LogFolder folder,
      Properties live,
      RingCustody custody) {
    this.request = request;
    this.stock = stock;
    this.folder = folder;
    this.custody = custody;
    properties = new ServiceProperties(live, request.database(), folder.storage());
  }

  /** Before Derby's recovery: leaves a stock database, or refuses and leaves all as it was. */
  public static RingBoot completeLogFiles(BootRequest request, LogToFile stock, Properties live)
      throws StandardException {
    String durability = PropertyUtil.getSystemProperty(Property.DURABILITY_PROPERTY);
    var folder =
        new LogFolder(
            Path.of(stock.getLogDirectory().getPath()).toAbsolutePath(),
            Storage.current,
            !Property.DURABILITY_TESTMODE_NO_SYNC.equalsIgnoreCase(durability));
    try {
      if (request.settings() != null && !stock.checkVersion(10, 1, null)) {
        throw Refusals.refused("The log is in Derby 10.0's format. Boot once with upgrade=true.");
      }
      Mark mark = MarkFile.read(folder);
      var custody = new RingCustody(request, folder.storage(), mark);
      new RingRecovery(request, folder, custody, RecordCodec.of(stock)).run(mark);
      var boot = new RingBoot(request, stock, folder, live, custody);
      boot.properties.unguard();
      if (request.settings() == null) {
        boot.detach();
      }
      return boot;
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  /** Before the database gets a new key, or none: the ring holds log under the old one. */
  public void prepareForNewKey() throws StandardException {
    try {
      deleteRing();
      if (stock.databaseEncrypted()) {
        new OldKey(request.database(), properties).note();
      }
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  /** After Derby's recovery, and after any change of encryption. */
  public void tidyUp() throws StandardException {
    try {
      new OldKey(request.database(), properties).forget();
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  /** Last, unless the database stays on the stock log. */
  public Attachment attach(
      RingSettings settings,
      RawStoreFactory store,
      Corruptable factory,
      LogIntervals intervals,
      OpenTransactions open)
      throws StandardException {
    var site = new Site(request.database(), folder, properties, stock, store, factory);
    try {
      NvLog ring = custody.claim(settings, mediumFor(settings.medium()));
      try {
        if (!settings.ring().equals(request.storedRing())) {
          custody.retire(request.storedRing());
        }
        return start(site, settings, ring, intervals, open);
      } catch (IOException | StandardException | RuntimeException e) {
        ring.close();
        throw e;
      }
    } catch (IOException | IllegalArgumentException e) {
      throw refusal(e);
    }
  }

  /**
   * A failure may leave the mark open. The stock log must then write nothing more, not even the
   * checkpoint of the shutdown that follows, since the next boot would cut that away.
   */
  private Attachment start(
      Site site, RingSettings settings, NvLog ring, LogIntervals intervals, OpenTransactions open)
      throws StandardException {
    try {
      return Attachment.start(site, settings, ring, intervals, open);
    } catch (IOException | RuntimeException e) {
      throw stock.markCorrupt(refusal(e));
    }
  }

  private void deleteRing() throws IOException {
    custody.retire(request.storedRing());
    custody.retire(request.urlRing());
  }

  private void detach() throws IOException {
    deleteRing();
    properties.forgetSettings();
    MarkFile.delete(folder);
    Monitor.logMessage("nvlog: database " + request.database().path() + " is on the stock log");
  }

  /** Under {@code durability=test} Derby promises only to outlive the process, and never syncs. */
  private Medium mediumFor(Medium wanted) {
    boolean maySync = wanted == Medium.AUTO || wanted == Medium.FILE;
    return maySync && !folder.syncs() ? Medium.PAGE_CACHE : wanted;
  }

  private static StandardException refusal(Exception e) {
    String advice =
        e instanceof LogLockedException ? ". Shut down whatever is using it first." : "";
    return Refusals.refused("Cannot use the ring or the log files: " + e + advice, e);
  }
}
