package io.nvlog.bench.oltp.tatp;

import io.nvlog.bench.oltp.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/**
 * A mobile network's home location register, with TATP's four tables and seven transactions. Some
 * transactions find no row or break a key by design. They count, as they do the same work first.
 *
 * @param readPercent how many of 100 transactions only read. The three reads keep their proportions
 *     to each other, and so do the four writes.
 */
public record Tatp(int subscribers, int readPercent) implements Workload {
  /** The smallest population that TATP names. */
  public static final int STANDARD_SUBSCRIBERS = 100_000;

  /** The share of reads in TATP's own mix. */
  public static final int STANDARD_READ_PERCENT = 80;

  @Override
  public long estimatedBytes() {
    return 1_300L * subscribers;
  }

  @Override
  public void load(Connection connection) throws SQLException {
    Loader.load(connection, subscribers);
  }

  @Override
  public Client client(Connection connection) throws SQLException {
    return new Exchange(connection, this);
  }

  @Override
  public List<String> audit(Connection connection, BitSet acknowledged) throws SQLException {
    return new Audit(subscribers).run(connection, acknowledged);
  }
}
