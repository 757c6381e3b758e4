package io.nvlog.derby.internal.database;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.monitor.PersistentService;
import org.apache.derby.impl.services.monitor.UpdateServiceProperties;
import org.apache.derby.shared.common.error.PassThroughException;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Property;
import org.jspecify.annotations.Nullable;

/**
 * What nvlog keeps in a database's {@code service.properties}: the settings, and the guard.
 *
 * <p>A stored key hides a URL attribute of the same name, so the settings are stored under a
 * prefix. Derby drops attributes with that prefix from URLs.
 */
public final class ServiceProperties {
  private static final String PREFIX = "derby.";
  private static final String NEW_RING = PREFIX + "nvlogNewRing";
  private static final String GUARD = "io.nvlog.derby.AddTheNvlogDerbyJarToRecoverThisDatabase";

  private final Properties live;
  private final DatabaseFolder database;
  private final Storage storage;

  /**
   * Wraps the properties that Derby boots a module with. Each change to them rewrites the file, but
   * only from the log's recovery on.
   */
  public ServiceProperties(Properties live, DatabaseFolder database, Storage storage) {
    this.live = live;
    this.database = database;
    this.storage = storage;
  }

  public static boolean isGuarded(Properties properties) {
    return GUARD.equals(properties.getProperty(Property.SERVICE_PROTOCOL));
  }

  /** Returns the stored settings, under their names in a URL. */
  public static Map<String, String> settingsIn(Properties properties) {
    Map<String, String> settings = new HashMap<>();
    for (String attribute : RingSettings.ATTRIBUTES) {
      String value = properties.getProperty(PREFIX + attribute);
      if (value != null) {
        settings.put(attribute, value);
      }
    }
    return settings;
  }

  /** Reads the file of a database that is not running here. */
  public static Properties read(DatabaseFolder other) throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(other.serviceProperties())) {
      properties.load(in);
    }
    return properties;
  }

  /** Lets stock Derby open a backup, which got the guard along with the other properties. */
  public static void unguardBackup(DatabaseFolder backup) throws IOException, StandardException {
    Properties properties = read(backup);
    properties.setProperty(Property.SERVICE_PROTOCOL, Property.DATABASE_MODULE);
    Monitor.getMonitor()
        .getServiceProvider(PersistentService.DIRECTORY)
        .saveServiceProperties(backup.path().toString(), properties);
  }

  /** Makes these the stored settings, under their names in a URL. */
  public void store(Map<String, String> settings) throws IOException {
    for (String attribute : RingSettings.ATTRIBUTES.reversed()) { // the ring comes last
      String key = PREFIX + attribute;
      String value = settings.get(attribute);
      if (value == null) {
        remove(key);
      } else if (!value.equals(live.getProperty(key))) {
        save(() -> live.put(key, value));
      }
    }
    forgetNewRing();
  }

  /** Notes a ring that is about to be made, so that it is known as ours before it has its label. */
  public void noteNewRing(String ringName) throws IOException {
    save(() -> live.put(NEW_RING, ringName));
  }

  public void forgetNewRing() throws IOException {
    remove(NEW_RING);
  }

  /** Returns the ring that the database was making when it last crashed, if it was making one. */
  public static @Nullable String newRingIn(Properties properties) {
    return properties.getProperty(NEW_RING);
  }

  public void forgetSettings() throws IOException {
    for (String attribute : RingSettings.ATTRIBUTES) {
      remove(PREFIX + attribute);
    }
    forgetNewRing();
  }

  public void copy(String fromKey, String toKey) throws IOException {
    String value = live.getProperty(fromKey);
    if (value != null) {
      save(() -> live.put(toKey, value));
    }
  }

  public void remove(String key) throws IOException {
    save(() -> live.remove(key));
  }

  /** Returns once the guard is on stable storage. */
  public void guard() throws IOException {
    save(() -> live.put(Property.SERVICE_PROTOCOL, GUARD));
    // While it restores a database, Derby holds changes back until the boot has finished.
    if (live.getProperty(Property.IN_RESTORE_FROM_BACKUP) != null
        && live instanceof UpdateServiceProperties pending
        && !isGuarded(read(database))) {
      save(pending::saveServiceProperties);
    }
    storage.syncFolder(database.path()); // Derby renames the file, and leaves that unsynced
  }

  public void unguard() throws IOException {
    if (isGuarded(live)) {
      save(() -> live.put(Property.SERVICE_PROTOCOL, Property.DATABASE_MODULE));
    }
  }

  private void save(Runnable change) throws IOException {
    try {
      change.run();
    } catch (PassThroughException e) {
      throw new IOException("cannot write " + database.serviceProperties(), e.getCause());
    }
  }
}
