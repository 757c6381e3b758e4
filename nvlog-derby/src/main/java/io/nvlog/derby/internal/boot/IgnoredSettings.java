package io.nvlog.derby.internal.boot;

import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.Warnings;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.services.property.PropertyUtil;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a user has asked of nvlog to no effect, since Derby passes over it in silence. Every
 * connection concerned gets a warning, and {@code derby.log} gets each kind once for each boot.
 */
final class IgnoredSettings {
  private static final String PREFIX = "derby.";

  private enum Kind {
    SYSTEM_PROPERTY,
    PREFIXED_ATTRIBUTE,
    TOO_LATE
  }

  private final String database;
  private final @Nullable RingBoot boot;
  private final @Nullable String systemProperty;
  private final Set<Kind> logged = ConcurrentHashMap.newKeySet();

  IgnoredSettings(String database, @Nullable RingBoot boot) {
    this.database = database;
    this.boot = boot;
    systemProperty =
        RingSettings.ATTRIBUTES.stream()
            .flatMap(attribute -> Stream.of(attribute, PREFIX + attribute))
            .filter(key -> PropertyUtil.getSystemProperty(key) != null)
            .findFirst()
            .orElse(null);
  }

  List<SQLWarning> in(Properties url) {
    List<SQLWarning> warnings = new ArrayList<>();
    if (systemProperty != null) {
      warnings.add(
          warn(
              Kind.SYSTEM_PROPERTY,
              "The property %s does nothing in derby.properties or as a system property. Put %s= in the URL."
                  .formatted(systemProperty, systemProperty.replace(PREFIX, ""))));
    }
    for (String key : url.stringPropertyNames()) {
      if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
          && BootRequest.looksLikeOurs(key.substring(PREFIX.length()))) {
        warnings.add(
            warn(
                Kind.PREFIXED_ATTRIBUTE,
                "The attribute %s does nothing. Leave out its \"derby.\".".formatted(key)));
      }
    }
    if (BootRequest.hasAttributes(url) && !isInEffect(url)) {
      warnings.add(
          warn(
              Kind.TOO_LATE,
              "The URL's attributes are not in effect. They act only when the database boots, and"
                  + " only if it is a writable folder."));
    }
    return warnings;
  }

  private boolean isInEffect(Properties url) {
    if (boot == null) {
      return url.stringPropertyNames().stream().anyMatch(RingSettings.DETACH::equalsIgnoreCase);
    }
    try {
      BootRequest request = boot.requestOf(url);
      return !request.changesSettings()
          && (request.settings() == null || boot.attachment() != null);
    } catch (StandardException invalid) {
      return false;
    }
  }

  private SQLWarning warn(Kind kind, String problem) {
    String log = boot != null && boot.attachment() != null ? "its ring" : "the stock log";
    SQLWarning warning =
        Warnings.of(
            Warnings.NOT_IN_EFFECT, "%s Database %s is on %s.".formatted(problem, database, log));
    if (logged.add(kind)) {
      Monitor.logMessage(warning.getMessage());
    }
    return warning;
  }
}
