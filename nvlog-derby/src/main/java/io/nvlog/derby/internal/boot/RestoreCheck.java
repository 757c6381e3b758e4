package io.nvlog.derby.internal.boot;

import io.nvlog.derby.internal.boot.RingCustody.Finding;
import io.nvlog.derby.internal.boot.RingCustody.Standing;
import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.drain.MarkFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Properties;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.monitor.PersistentService;
import org.apache.derby.io.StorageFactory;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Attribute;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a restore before Derby deletes the database that it replaces, which is long before any
 * module boots. Derby asks every provider of storage whether it has a database of the name, and
 * asks its own provider of folders last. This one never has a database, but it sees the URL.
 */
public abstract class RestoreCheck implements PersistentService {
  /** No URL can name this type, as a type ends at the first colon. */
  @Override
  public String getType() {
    return "nvlog:restore";
  }

  @Override
  public @Nullable String getCanonicalServiceName(String name) throws StandardException {
    return Monitor.getMonitor().getServiceProvider(DIRECTORY).getCanonicalServiceName(name);
  }

  @Override
  public @Nullable Properties getServiceProperties(String folder, @Nullable Properties url) {
    if (url != null) {
      try {
        check(folder, url);
      } catch (StandardException refusal) {
        // Derby would note a StandardException, and restore all the same.
        throw RestoreCheck.<RuntimeException>unchecked(Refusals.asFailedBoot(refusal, folder));
      }
    }
    return null;
  }

  private static void check(String folder, Properties url) throws StandardException {
    String backup =
        url.getProperty(
            Attribute.RESTORE_FROM, url.getProperty(Attribute.ROLL_FORWARD_RECOVERY_FROM));
    if (backup == null || !new File(backup, PROPERTIES_NAME).exists()) {
      return; // no restore, or one that Derby refuses itself
    }
    try {
      var database = new DatabaseFolder(DatabaseFolder.canonical(Path.of(folder)));
      var boot = new Properties(url);
      boot.putAll(ServiceProperties.read(new DatabaseFolder(Path.of(backup))));
      if (Replaced.isRestore(url)) {
        Replaced.note(database, url);
      }
      BootRequest request = BootRequest.parse(database, Replaced.settingsFor(boot), url);
      Mark mark =
          Replaced.isRestore(url)
              ? null
              : MarkFile.read(BootRequest.logToRollForward(boot, folder));
      check(request, new RingCustody(request, History.of(url), Storage.current, mark), mark);
    } catch (IOException e) {
      throw Refusals.refused("Cannot read the backup, the database or its ring: " + e, e);
    }
  }

  private static void check(BootRequest request, RingCustody custody, @Nullable Mark mark)
      throws IOException, StandardException {
    if (mark != null && mark.open() && !mark.keptUp() && !request.acceptLoss()) {
      Finding crashed = custody.inspect(custody.findRing(mark));
      if (crashed.standing() != Standing.CURRENT) {
        throw Refusals.commitsMayBeLost(crashed.description());
      }
    }
    RingSettings settings = request.settings();
    if (settings != null) {
      DerbyVersion.require();
      if (!request.database().contains(settings.ring())) { // or else it goes with the folder
        custody.requireUsable(settings.ring());
      }
    }
  }

  @SuppressWarnings("unchecked") // JDBC's own exception passes through Derby as it is
  private static <T extends Throwable> RuntimeException unchecked(SQLException e) throws T {
    throw (T) e;
  }

  @Override
  public Enumeration<String> getBootTimeServices() {
    return Collections.emptyEnumeration();
  }

  @Override
  public boolean hasStorageFactory() {
    return false;
  }

  @Override
  public void createDataWarningFile(StorageFactory storage) {
    throw holdsNoDatabase();
  }

  @Override
  public void saveServiceProperties(
      String name, StorageFactory storage, Properties properties, boolean replace) {
    throw holdsNoDatabase();
  }

  @Override
  public void saveServiceProperties(String name, Properties properties) {
    throw holdsNoDatabase();
  }

  @Override
  public String createServiceRoot(String name, boolean deleteExisting) {
    throw holdsNoDatabase();
  }

  @Override
  public boolean removeServiceRoot(String name) {
    throw holdsNoDatabase();
  }

  @Override
  public String getUserServiceName(String name) {
    throw holdsNoDatabase();
  }

  @Override
  public boolean isSameService(String name, String otherName) {
    throw holdsNoDatabase();
  }

  @Override
  public StorageFactory getStorageFactoryInstance(
      boolean useHome, String name, String tempFolder, String uniqueName) {
    throw holdsNoDatabase();
  }

  private static UnsupportedOperationException holdsNoDatabase() {
    return new UnsupportedOperationException("Derby asks this only of a database's own provider");
  }
}
