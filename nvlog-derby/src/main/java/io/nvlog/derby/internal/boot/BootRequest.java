package io.nvlog.derby.internal.boot;

import static io.nvlog.derby.internal.database.RingSettings.ACCEPT_LOSS;
import static io.nvlog.derby.internal.database.RingSettings.DETACH;

import io.nvlog.derby.internal.database.AttributeValues;
import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.LogFolder;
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
import org.apache.derby.iapi.services.property.PropertyUtil;
import org.apache.derby.iapi.store.raw.log.LogFactory;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Attribute;
import org.apache.derby.shared.common.reference.Property;
import org.jspecify.annotations.Nullable;

/**
 * What a URL asks of nvlog: the stored settings, overridden by its attributes.
 *
 * @param stored what the database has run with so far, or null for the stock log
 * @param settings what to run with, or null to run on the stock log
 * @param urlRing the ring that the URL names
 */
public record BootRequest(
    DatabaseFolder database,
    @Nullable RingSettings stored,
    @Nullable RingSettings settings,
    @Nullable Path urlRing,
    boolean acceptLoss) {
  /** With this system property an administrator forbids the one attribute that needs no login. */
  private static final String FORBID_ACCEPT_LOSS = "derby.nvlog.forbidAcceptLoss";

  private static final List<String> ATTRIBUTES =
      Stream.concat(RingSettings.ATTRIBUTES.stream(), Stream.of(DETACH, ACCEPT_LOSS)).toList();

  /** Tells whether the URL or the database has anything to do with nvlog. */
  public static boolean concernsNvlog(Properties properties) {
    return !Replaced.settingsFor(properties).isEmpty()
        || hasAttributes(properties)
        || rollsForwardOverMark(properties);
  }

  /** Tells whether the stored settings or the URL turn early lock release on. Either may win. */
  public static boolean mayReleaseLocksEarly(Properties boot) {
    String attribute = RingSettings.EARLY_LOCK_RELEASE;
    Stream<String> inUrl =
        boot.stringPropertyNames().stream()
            .filter(attribute::equalsIgnoreCase)
            .map(boot::getProperty);
    Stream<String> stored = Stream.ofNullable(Replaced.settingsFor(boot).get(attribute));
    return Stream.concat(inUrl, stored).anyMatch(value -> Boolean.parseBoolean(value.strip()));
  }

  static boolean hasAttributes(Properties url) {
    return url.stringPropertyNames().stream().anyMatch(BootRequest::looksLikeOurs);
  }

  /**
   * Reads the properties that Derby boots a module with, which hold the URL's attributes too.
   *
   * <p>A restore has deleted the old database by now, and would delete the new one if the boot
   * failed. So its URL is left for later.
   */
  public static BootRequest parse(Properties boot) throws IOException, StandardException {
    var root = Path.of(boot.getProperty(PersistentService.ROOT));
    Properties url = Replaced.isRestore(boot) ? new Properties() : boot;
    return parse(
        new DatabaseFolder(DatabaseFolder.canonical(root)), Replaced.settingsFor(boot), url);
  }

  static BootRequest parse(DatabaseFolder database, Map<String, String> stored, Properties url)
      throws IOException, StandardException {
    Map<String, String> attributes = urlAttributes(url);
    String storedName = stored.get(RingSettings.RING);
    RingSettings before =
        storedName == null
            ? null
            : RingSettings.parse(database.ringNamed(storedName), storedName, stored);
    Map<String, String> merged = new HashMap<>(stored);
    merged.putAll(attributes);

    String urlName = attributes.get(RingSettings.RING);
    Path urlRing = urlName == null ? null : ringInUrl(urlName, database);
    RingSettings settings;
    if (AttributeValues.flag(DETACH, attributes.getOrDefault(DETACH, "false"))) {
      settings = null;
    } else if (urlName != null && urlRing != null) {
      Path from = Path.of(urlName.strip()).isAbsolute() ? null : home();
      settings = RingSettings.parse(urlRing, database.storedName(urlRing, from), merged);
    } else if (before != null) {
      settings = RingSettings.parse(before.ring(), before.ringName(), merged);
    } else {
      requireNoSettings(attributes);
      settings = null;
    }
    return new BootRequest(database, before, settings, urlRing, acceptsLoss(attributes));
  }

  /** Returns what another URL asks of the same database. */
  BootRequest withUrl(Properties url) throws IOException, StandardException {
    return parse(database, stored == null ? Map.of() : stored.toAttributes(), url);
  }

  /** Returns the request to run as before, which anyone who can boot the database may make. */
  BootRequest asStored() {
    return new BootRequest(database, stored, stored, null, acceptLoss);
  }

  /** Returns the state of things once this request has been carried out. */
  BootRequest carriedOut() {
    return new BootRequest(database, settings, settings, null, false);
  }

  boolean changesSettings() {
    return settings == null ? stored != null : settings.differsFrom(stored);
  }

  @Nullable Path storedRing() {
    return stored == null ? null : stored.ring();
  }

  private static void requireNoSettings(Map<String, String> attributes) throws StandardException {
    for (String attribute : RingSettings.ATTRIBUTES) {
      String value = attributes.get(attribute);
      if (value != null) {
        throw Refusals.badAttribute(attribute, value, "name a ring too, with nvlog=<file>");
      }
    }
  }

  private static boolean acceptsLoss(Map<String, String> attributes) throws StandardException {
    boolean accepts =
        AttributeValues.flag(ACCEPT_LOSS, attributes.getOrDefault(ACCEPT_LOSS, "false"));
    if (accepts
        && AttributeValues.flag(
            FORBID_ACCEPT_LOSS, PropertyUtil.getSystemProperty(FORBID_ACCEPT_LOSS, "false"))) {
      throw Refusals.refused(
          "The administrator has forbidden %s, with the property %s."
              .formatted(ACCEPT_LOSS, FORBID_ACCEPT_LOSS));
    }
    return accepts;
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

  static boolean looksLikeOurs(String key) {
    return key.regionMatches(true, 0, RingSettings.RING, 0, RingSettings.RING.length());
  }

  /** A relative name starts where a database's does, at {@code derby.system.home}. */
  private static Path ringInUrl(String name, DatabaseFolder database)
      throws IOException, StandardException {
    // People take the attribute for a switch; a ring called "false" would be the opposite.
    if (name.isBlank() || name.strip().matches("(?i)true|false|on|off")) {
      throw Refusals.badAttribute(
          RingSettings.RING, name, "name the ring's file, or leave nvlog with " + DETACH + "=true");
    }
    Path ring;
    try {
      ring = DatabaseFolder.canonical(home().resolve(name.strip()));
    } catch (InvalidPathException e) {
      throw Refusals.badAttribute(RingSettings.RING, name, e.getReason());
    }
    if (Files.isDirectory(ring)) {
      throw Refusals.badAttribute(RingSettings.RING, name, "that is a folder; name a file in it");
    }
    if (ring.startsWith(database.path().resolve("tmp"))) {
      throw Refusals.badAttribute(
          RingSettings.RING, name, "Derby empties that folder at every boot");
    }
    return ring;
  }

  private static Path home() throws IOException {
    return DatabaseFolder.canonical(
        Monitor.getMonitor().getEnvironment() instanceof File f ? f.toPath() : Path.of(""));
  }

  /** The backup may be older than the ring, and then only the live log's folder knows of one. */
  private static boolean rollsForwardOverMark(Properties properties) {
    return properties.getProperty(Attribute.ROLL_FORWARD_RECOVERY_FROM) != null
        && MarkFile.exists(
            logToRollForward(properties, properties.getProperty(PersistentService.ROOT)));
  }

  /** Takes the backup's properties, with the URL's attributes among them. */
  static LogFolder logToRollForward(Properties properties, String root) {
    String atBackup = properties.getProperty(Property.LOG_DEVICE_AT_BACKUP, root);
    String device = properties.getProperty(Attribute.LOG_DEVICE, atBackup);
    return new LogFolder(Path.of(device, LogFactory.LOG_DIRECTORY_NAME), Storage.current, true);
  }
}
