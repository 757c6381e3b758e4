package io.nvlog.derby.internal.log;

import org.apache.derby.iapi.services.property.PersistentSet;
import org.apache.derby.iapi.services.property.PropertyUtil;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Property;

/** Derby's two settings for the size of its log, in bytes, with its documented limits. */
public record LogIntervals(int logSwitch, int checkpoint) {
  private static final int MIN = 100_000;
  private static final int MAX = 128 << 20;

  /** Derby's is 1 MiB. A ring fills dozens of those a second, and each costs two more syncs. */
  private static final int DEFAULT_LOG_SWITCH = 8 << 20;

  private static final int DEFAULT_CHECKPOINT = 10 << 20;

  public static LogIntervals of(PersistentSet properties) throws StandardException {
    return new LogIntervals(
        read(properties, Property.LOG_SWITCH_INTERVAL, DEFAULT_LOG_SWITCH),
        read(properties, Property.CHECKPOINT_INTERVAL, DEFAULT_CHECKPOINT));
  }

  private static int read(PersistentSet properties, String key, int fallback)
      throws StandardException {
    String value = PropertyUtil.getServiceProperty(properties, key);
    return Math.clamp(
        PropertyUtil.handleInt(value, Integer.MIN_VALUE, Integer.MAX_VALUE, fallback), MIN, MAX);
  }
}
