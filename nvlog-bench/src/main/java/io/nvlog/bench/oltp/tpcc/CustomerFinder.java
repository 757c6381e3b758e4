package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Finds the customer of a Payment or an Order-Status. */
final class CustomerFinder {
  private final Sql namesakes;

  CustomerFinder(Connection connection) throws SQLException {
    namesakes =
        new Sql(
            connection,
            """
            SELECT c_id FROM customer --DERBY-PROPERTIES index=customer_name
            WHERE c_w_id = ? AND c_d_id = ? AND c_last = ? ORDER BY c_first
            """);
  }

  /** Of several with one last name, it is the middle one by first name. */
  int idOf(Input.Customer customer) throws SQLException {
    return switch (customer.known()) {
      case Input.ById(int id) -> id;
      case Input.ByLastName(String name) -> {
        List<Integer> ids =
            namesakes.all(row -> row.getInt(1), customer.warehouse(), customer.district(), name);
        if (ids.isEmpty()) {
          throw new SQLException(customer + " is missing");
        }
        yield ids.get((ids.size() - 1) / 2);
      }
    };
  }
}
