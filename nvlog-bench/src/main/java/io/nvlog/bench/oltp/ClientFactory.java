package io.nvlog.bench.oltp;

import java.sql.Connection;
import java.sql.SQLException;

/** The part of a workload that a {@link Driver} needs. */
@FunctionalInterface
public interface ClientFactory {
  /** Prepares one client's statements, which are closed with the connection. */
  Workload.Client client(Connection connection) throws SQLException;
}
