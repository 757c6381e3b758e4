package io.nvlog.derby.internal.boot;

import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.ServiceProperties;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Attribute;
import org.apache.derby.shared.common.reference.Property;

/**
 * Passes the settings of a database that {@code restoreFrom} deletes to the one that takes its
 * place. They travel from the {@link RestoreCheck} to the log in the properties of the boot, under
 * keys that Derby neither takes from a URL nor stores.
 */
final class Replaced {
  private static final String PREFIX = Property.PROPERTY_RUNTIME_PREFIX + "nvlog.replaced.";

  private Replaced() {}

  static boolean isRestore(Properties boot) {
    return boot.getProperty(Attribute.RESTORE_FROM) != null;
  }

  /** Notes the settings of a database that is about to be deleted, if it has a ring. */
  static void note(DatabaseFolder database, Properties boot) {
    try {
      Map<String, String> settings = ServiceProperties.settingsIn(ServiceProperties.read(database));
      if (BootRequest.parse(database, settings, new Properties()).stored() != null) {
        settings.forEach((attribute, value) -> boot.setProperty(PREFIX + attribute, value));
      }
    } catch (IOException | StandardException | IllegalArgumentException e) {
      // It is missing or damaged, which is what a restore is for. The backup's settings count.
    }
  }

  /** Returns the settings that count as stored: the replaced database's, or else its own. */
  static Map<String, String> settingsFor(Properties boot) {
    Map<String, String> settings = new HashMap<>();
    for (String attribute : RingSettings.ATTRIBUTES) {
      String value = boot.getProperty(PREFIX + attribute);
      if (value != null) {
        settings.put(attribute, value);
      }
    }
    return settings.isEmpty() ? ServiceProperties.settingsIn(boot) : settings;
  }
}
