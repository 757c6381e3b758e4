package io.nvlog.derby.internal.database;

import io.nvlog.Medium;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * What a database remembers about its ring.
 *
 * @param ring absolute, with links resolved
 * @param ringName the ring as the database stores it: absolute, or relative to its folder
 * @param capacity bytes, or {@link #ANY_CAPACITY}
 * @param earlyLockRelease whether a transaction gives up its locks before its commit is durable
 */
public record RingSettings(
    Path ring,
    String ringName,
    Medium medium,
    long capacity,
    long drainLagMillis,
    boolean earlyLockRelease) {
  public static final String RING = "nvlog";
  static final String MEDIUM = "nvlogMedium";
  static final String CAPACITY = "nvlogCapacity";
  static final String DRAIN_LAG = "nvlogDrainLag";
  public static final String EARLY_LOCK_RELEASE = "nvlogEarlyLockRelease";

  /** The attributes that are stored. */
  public static final List<String> ATTRIBUTES =
      List.of(RING, MEDIUM, CAPACITY, DRAIN_LAG, EARLY_LOCK_RELEASE);

  // These two hold for one boot.
  public static final String DETACH = "nvlogDetach";
  public static final String ACCEPT_LOSS = "nvlogAcceptLoss";

  /** Keeps the size of a ring that exists, and gives a new one the default size. */
  public static final long ANY_CAPACITY = 0;

  private static final String DEFAULT_DRAIN_LAG = "200ms";

  /** Reads all but the ring from the attributes. */
  public static RingSettings parse(Path ring, String ringName, Map<String, String> attributes)
      throws StandardException {
    String capacity = attributes.get(CAPACITY);
    return new RingSettings(
        ring,
        ringName,
        AttributeValues.medium(MEDIUM, attributes.getOrDefault(MEDIUM, "auto")),
        capacity == null ? ANY_CAPACITY : AttributeValues.capacity(CAPACITY, capacity),
        AttributeValues.millis(DRAIN_LAG, attributes.getOrDefault(DRAIN_LAG, DEFAULT_DRAIN_LAG)),
        AttributeValues.flag(
            EARLY_LOCK_RELEASE, attributes.getOrDefault(EARLY_LOCK_RELEASE, "false")));
  }

  /** Returns what to store. */
  public Map<String, String> toAttributes() {
    Map<String, String> attributes = new LinkedHashMap<>();
    attributes.put(MEDIUM, AttributeValues.spelling(medium));
    if (capacity != ANY_CAPACITY) {
      attributes.put(CAPACITY, Long.toString(capacity));
    }
    attributes.put(DRAIN_LAG, drainLagMillis + "ms");
    attributes.put(EARLY_LOCK_RELEASE, Boolean.toString(earlyLockRelease));
    attributes.put(RING, ringName);
    return attributes;
  }

  /** Tells whether the two differ in more than how they spell the ring's name. */
  public boolean differsFrom(@Nullable RingSettings other) {
    return other == null
        || !other.equals(
            new RingSettings(
                ring, other.ringName, medium, capacity, drainLagMillis, earlyLockRelease));
  }
}
