package io.nvlog.bench.oltp;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/** Checks a database that no client is using. */
@FunctionalInterface
public interface Auditor extends Serializable {
  /**
   * Reads the database, and neither commits nor rolls back.
   *
   * @param acknowledged the transactions that changed something, and whose commit returned
   * @return what is wrong, in sentences; empty if nothing is
   */
  List<String> audit(Connection connection, BitSet acknowledged) throws SQLException;
}
