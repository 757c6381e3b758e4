package io.nvlog.bench.oltp.tpcc;

import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;

/**
 * Turns a transaction's number into the date that it writes, and back. So an audit can name every
 * lost commit, with no column that TPC-C lacks.
 */
final class Stamps {
  /** The number in the dates of loaded rows. */
  static final int LOADED = -1;

  /**
   * Derby stores local time. A millisecond each keeps all numbers in weeks with no clock change.
   */
  private static final Instant FIRST = Instant.parse("2025-01-02T00:00:00Z");

  private Stamps() {}

  static Timestamp of(int number) {
    return Timestamp.from(FIRST.plusMillis(number));
  }

  static int numberOf(Timestamp date) {
    return Math.toIntExact(Duration.between(FIRST, date.toInstant()).toMillis());
  }
}
