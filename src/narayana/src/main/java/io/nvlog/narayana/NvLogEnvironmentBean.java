package io.nvlog.narayana;

import com.arjuna.common.internal.util.propertyservice.PropertyPrefix;
import io.nvlog.Medium;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The options of every {@link NvLogObjectStore} in a JVM, which are read when a log is opened.
 * Narayana fills them in as it does its own, from properties such as {@code
 * NvLogEnvironmentBean.capacity}. A program gets the instance from {@code
 * BeanPopulator.getDefaultInstance}.
 */
@PropertyPrefix(prefix = "io.nvlog.narayana.")
public final class NvLogEnvironmentBean {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,14}) *(?:([KMGT])I?)?B?");
  private static final Pattern PROPERTY = Pattern.compile(".*NvLogEnvironmentBean\\.(.*)");
  private static final List<String> SWITCHES =
      List.of("syncDeletes", "haltOnFailure", "importFileStore");

  private volatile String capacity = "64m";
  private volatile String medium = Medium.AUTO.name();
  private volatile boolean syncDeletes;
  private volatile boolean haltOnFailure;
  private volatile boolean importFileStore;

  /** Starts with the defaults. */
  public NvLogEnvironmentBean() {}

  /** Returns the size of the log, as it was given. */
  public String getCapacity() {
    return capacity;
  }

  /**
   * Sets the size of the log, such as {@code 64m}, which is the default. A quarter of it can hold
   * unfinished transactions. A smaller log grows to this size when it is opened.
   */
  public void setCapacity(String capacity) {
    this.capacity = capacity;
  }

  /** Returns the name of the medium. */
  public String getMedium() {
    return medium;
  }

  /** Sets how writes become durable, as the name of a {@link Medium}. The default is AUTO. */
  public void setMedium(String medium) {
    this.medium = medium;
  }

  /** Tells whether a finished transaction waits for its record to be removed durably. */
  public boolean isSyncDeletes() {
    return syncDeletes;
  }

  /** Makes each finished transaction wait for its removal, which costs it a second sync. */
  public void setSyncDeletes(boolean syncDeletes) {
    this.syncDeletes = syncDeletes;
  }

  /** Tells whether a failed log halts the JVM. */
  public boolean isHaltOnFailure() {
    return haltOnFailure;
  }

  /**
   * Makes a failed log halt the JVM, before Narayana can roll back a transaction whose decision to
   * commit may have reached the disk.
   */
  public void setHaltOnFailure(boolean haltOnFailure) {
    this.haltOnFailure = haltOnFailure;
  }

  /** Tells whether the records of Narayana's file stores are moved into the log. */
  public boolean isImportFileStore() {
    return importFileStore;
  }

  /**
   * Moves into the log the records that a file store has left in the same folder, which otherwise
   * stop the store from opening. No other process may be using them.
   */
  public void setImportFileStore(boolean importFileStore) {
    this.importFileStore = importFileStore;
  }

  /** Narayana passes over a name that it does not know, and a switch that it cannot read. */
  static void refuseMistakesIn(Properties properties) {
    for (String key : properties.stringPropertyNames()) {
      Matcher option = PROPERTY.matcher(key);
      if (!option.matches() || option.group(1).matches("capacity|medium")) {
        continue;
      }
      String value = properties.getProperty(key, "");
      if (!SWITCHES.contains(option.group(1))) {
        throw new IllegalArgumentException(
            "%s is not an option; the options are capacity, medium, %s"
                .formatted(key, String.join(", ", SWITCHES)));
      }
      if (!value.matches("(?i)true|false|yes|no|on|off")) {
        throw new IllegalArgumentException(
            "%s must be true or false, not \"%s\"".formatted(key, value));
      }
    }
  }

  long capacityBytes() {
    Matcher size = SIZE.matcher(capacity.strip().toUpperCase(Locale.ROOT));
    if (size.matches()) {
      int shift = size.group(2) == null ? 0 : 10 + 10 * "KMGT".indexOf(size.group(2));
      double bytes = Math.scalb(Double.parseDouble(size.group(1)), shift);
      if (bytes >= 1 << 20 && bytes <= 1L << 44) {
        return (long) bytes;
      }
    }
    throw new IllegalArgumentException(
        "NvLogEnvironmentBean.capacity must be a whole size from 1m to 16t, such as 64m, not \"%s\""
            .formatted(capacity));
  }

  Medium parsedMedium() {
    try {
      return Medium.valueOf(medium.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "NvLogEnvironmentBean.medium must be one of %s, not \"%s\""
              .formatted(Arrays.toString(Medium.values()), medium),
          e);
    }
  }
}
