package io.nvlog.bench.oltp;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/**
 * A schema and its transactions. The transactions are numbered from 0, and a number alone decides
 * what one does, so that an audit can tell what each should have left behind.
 */
public interface Workload extends Serializable {
  /** Returns roughly how much space the loaded tables take. */
  long estimatedBytes();

  /** Creates and fills the tables, and commits. */
  void load(Connection connection) throws SQLException;

  /** Prepares one client's statements, which are closed with the connection. */
  Client client(Connection connection) throws SQLException;

  /**
   * Checks the database.
   *
   * @param acknowledged the transactions that changed something, and whose commit returned
   * @param mostInDoubt how many others may have committed too, just before a crash
   * @return what is wrong, in sentences; empty if nothing is
   */
  List<String> audit(Connection connection, BitSet acknowledged, int mostInDoubt)
      throws SQLException;

  /** Runs transactions on one connection. */
  @FunctionalInterface
  interface Client {
    /** Runs one transaction to its end, and tells whether it committed a change. */
    boolean execute(int number) throws SQLException;
  }
}
