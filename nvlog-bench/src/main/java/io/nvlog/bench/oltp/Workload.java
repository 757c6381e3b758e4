package io.nvlog.bench.oltp;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * A schema and its transactions. The transactions are numbered from 0, and a number alone decides
 * what one writes, so that an audit can tell what each should have left behind.
 */
public interface Workload extends ClientFactory, Auditor {
  /** Returns roughly how much space the loaded tables take. */
  long estimatedBytes();

  /** Creates and fills the tables, and commits. */
  void load(Connection connection) throws SQLException;

  /** Runs transactions on one connection. */
  @FunctionalInterface
  interface Client {
    /** Does what comes before a transaction, and is not timed. */
    default void prepare(int number) throws SQLException {}

    /** Runs one transaction to its end, and tells whether it committed a change. */
    boolean execute(int number) throws SQLException;
  }
}
