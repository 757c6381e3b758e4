package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The Order-Status transaction, of clause 2.6. */
final class OrderStatus {
  private final CustomerFinder finder;
  private final Sql readCustomer;
  private final Sql lastOrder;
  private final Sql readLines;

  OrderStatus(Connection connection, CustomerFinder finder) throws SQLException {
    this.finder = finder;
    readCustomer =
        new Sql(
            connection,
            """
            SELECT c_balance, c_first, c_middle, c_last FROM customer
            WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?
            """);
    lastOrder =
        new Sql(
            connection,
            """
            SELECT o_id, o_entry_d, o_carrier_id FROM orders --DERBY-PROPERTIES index=newest_order
            WHERE o_w_id = ? AND o_d_id = ? AND o_c_id = ? ORDER BY o_id DESC
            """);
    readLines =
        new Sql(
            connection,
            """
            SELECT ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_delivery_d
            FROM order_line --DERBY-PROPERTIES constraint=order_line_key
            WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id = ?
            """);
  }

  List<Object[]> linesOfLastOrder(Input.AskStatus ask) throws SQLException {
    int w = ask.customer().warehouse();
    int d = ask.customer().district();
    int c = finder.idOf(ask.customer());
    readCustomer.one(Sql::columns, w, d, c);
    Object order = lastOrder.one(Sql::columns, w, d, c)[0];
    return readLines.all(Sql::columns, w, d, order);
  }
}
