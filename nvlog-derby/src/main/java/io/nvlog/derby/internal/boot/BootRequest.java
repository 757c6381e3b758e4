package io.nvlog.derby.internal.boot;

import static io.nvlog.derby.internal.database.RingSettings.ACCEPT_LOSS;
import static io.nvlog.derby.internal.database.RingSettings.DETACH;

import io.nvlog.derby.internal.database.AttributeValues;
import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.drain.MarkFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.monitor.PersistentService;
import org.apache.derby.iapi.store.raw.log.LogFactory;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Attribute;
import org.apache.derby.shared.common.reference.Property;
import org.jspecify.annotations.Nullable;

/**
 * What one boot asks of nvlog: the stored settings, overridden by the URL.
 *
 * @param settings what to run with, or null to run on the stock log
 * @param storedRing the ring that the database had so far
 * @param urlRing the ring that the URL names
 * @param restoring whether this boot fills the folder from a backup
 * @param replacing whether that backup takes the place of the database that was here
 */
public record BootRequest(
    DatabaseFolder database,
    @Nullable RingSettings settings,
    @Nullable Path storedRing,
    @Nullable Path urlRing,
    boolean guarded,
    boolean restoring,
    boolean replacing,
    boolean acceptLoss) {
  private static final List<String> ATTRIBUTES =
      Stream.concat(RingSettings.ATTRIBUTES.stream(), Stream.of(DETACH, ACCEPT_LOSS)).toList();

  /** Tells whether the URL or the database has anything to do with nvlog. */
  public static boolean concernsNvlog(Properties properties) {
    return !ServiceProperties.settingsIn(properties).isEmpty()
        || properties.stringPropertyNames().stream().anyMatch(BootRequest::looksLikeOurs)
        || rollsForwardOverMark(properties);
  }

  public static BootRequest parse(Properties properties) throws IOException, StandardException {
    var root = Path.of(properties.getProperty(PersistentService.ROOT));
    var database = new DatabaseFolder(DatabaseFolder.canonical(root));
    Map<String, String> url = urlAttributes(properties);
    Map<String, String> merged = ServiceProperties.settingsIn(properties);
    String storedName = merged.get(RingSettings.RING);
    String urlName = url.get(RingSettings.RING);
    merged.putAll(url);

    Path storedRing = storedName == null ? null : database.ringNamed(storedName);
    Path urlRing = urlName == null ? null : ringInUrl(urlName);
    Path ring = urlRing != null ? urlRing : storedRing;
    boolean detach = AttributeValues.flag(DETACH, url.getOrDefault(DETACH, "false"));
    for (String attribute : RingSettings.ATTRIBUTES) {
      String value = url.get(attribute);
      if (value != null && ring == null && !detach) {
        throw Refusals.badAttribute(attribute, value, "name a ring too, with nvlog=<file>");
      }
    }
    boolean restoring = properties.getProperty(Property.IN_RESTORE_FROM_BACKUP) != null;
    return new BootRequest(
        database,
        ring == null || detach ? null : RingSettings.parse(ring, merged),
        storedRing,
        urlRing,
        ServiceProperties.isGuarded(properties),
        restoring,
        restoring && properties.getProperty(Attribute.CREATE_FROM) == null,
        AttributeValues.flag(ACCEPT_LOSS, url.getOrDefault(ACCEPT_LOSS, "false")));
  }

  /** Derby ignores attributes that it does not know. A misspelt one of ours must not pass so. */
  private static Map<String, String> urlAttributes(Properties properties) throws StandardException {
    Map<String, String> attributes = new HashMap<>();
    for (String key : properties.stringPropertyNames()) {
      if (looksLikeOurs(key)) {
        String value = properties.getProperty(key);
        String known = "the attributes of nvlog are " + String.join(", ", ATTRIBUTES);
        String name =
            ATTRIBUTES.stream()
                .filter(key::equalsIgnoreCase)
                .findAny()
                .orElseThrow(() -> Refusals.badAttribute(key, value, known));
        if (attributes.put(name, value) != null) {
          throw Refusals.badAttribute(key, value, "the URL has it twice, in different letter case");
        }
      }
    }
    return attributes;
  }

  private static boolean looksLikeOurs(String key) {
    return key.regionMatches(true, 0, RingSettings.RING, 0, RingSettings.RING.length());
  }

  /** A relative name starts where a database's does, at {@code derby.system.home}. */
  private static Path ringInUrl(String name) throws IOException, StandardException {
    // People take the attribute for a switch; a ring called "false" would be the opposite.
    if (name.isBlank() || name.strip().matches("(?i)true|false|on|off")) {
      throw Refusals.badAttribute(
          RingSettings.RING, name, "name the ring's file, or leave nvlog with " + DETACH + "=true");
    }
    Path home = Monitor.getMonitor().getEnvironment() instanceof File f ? f.toPath() : Path.of("");
    Path ring;
    try {
      ring = DatabaseFolder.canonical(home.resolve(name.strip()));
    } catch (InvalidPathException e) {
      throw Refusals.badAttribute(RingSettings.RING, name, e.getReason());
    }
    if (Files.isDirectory(ring)) {
      throw Refusals.badAttribute(RingSettings.RING, name, "that is a folder; name a file in it");
    }
    return ring;
  }

  /** The backup may be older than the ring, and then only the live log's folder knows of one. */
  private static boolean rollsForwardOverMark(Properties properties) {
    if (properties.getProperty(Attribute.ROLL_FORWARD_RECOVERY_FROM) == null) {
      return false;
    }
    String root = properties.getProperty(PersistentService.ROOT);
    String atBackup = properties.getProperty(Property.LOG_DEVICE_AT_BACKUP, root);
    String device = properties.getProperty(Attribute.LOG_DEVICE, atBackup);
    return new File(new File(device, LogFactory.LOG_DIRECTORY_NAME), MarkFile.NAME).exists();
  }
}
