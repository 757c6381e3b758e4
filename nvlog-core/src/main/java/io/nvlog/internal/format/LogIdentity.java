package io.nvlog.internal.format;

import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * What ties a ring and its archive together.
 *
 * @param id the public name of the log
 * @param salt the secret in its stamps
 */
public record LogIdentity(UUID id, long salt) {
  static final int LENGTH = 24;

  /** Makes the identity of a new log. */
  public static LogIdentity random(RandomGenerator random) {
    return new LogIdentity(new UUID(random.nextLong(), random.nextLong()), random.nextLong());
  }

  static LogIdentity read(byte[] bytes, int at) {
    UUID id = new UUID(Bytes.getLong(bytes, at), Bytes.getLong(bytes, at + 8));
    return new LogIdentity(id, Bytes.getLong(bytes, at + 16));
  }

  void write(byte[] bytes, int at) {
    Bytes.putLong(bytes, at, id.getMostSignificantBits());
    Bytes.putLong(bytes, at + 8, id.getLeastSignificantBits());
    Bytes.putLong(bytes, at + 16, salt);
  }
}
