package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Optional;

/** The Delivery transaction, of clause 2.7. */
final class Delivery {
  private static final String OF_ORDER = " WHERE o_w_id = ? AND o_d_id = ? AND o_id = ?";
  private static final String OF_LINES = " WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id = ?";

  private final Sql oldestNewOrder;
  private final Sql deleteNewOrder;
  private final Sql setCarrier;
  private final Sql readCustomer;
  private final Sql dateLines;
  private final Sql sumLines;
  private final Sql chargeCustomer;

  Delivery(Connection connection) throws SQLException {
    // Without an update lock, two deliveries would deadlock. Derby allows no ORDER BY with one, so
    // the order is that of the index; condition 3 of the audit fails if it is not.
    oldestNewOrder =
        new Sql(
            connection,
            """
            SELECT no_o_id FROM new_order --DERBY-PROPERTIES constraint=new_order_key
            WHERE no_w_id = ? AND no_d_id = ? FOR UPDATE
            """);
    deleteNewOrder =
        new Sql(
            connection, "DELETE FROM new_order WHERE no_w_id = ? AND no_d_id = ? AND no_o_id = ?");
    setCarrier = new Sql(connection, "UPDATE orders SET o_carrier_id = ?" + OF_ORDER);
    readCustomer = new Sql(connection, "SELECT o_c_id FROM orders" + OF_ORDER);
    dateLines = new Sql(connection, "UPDATE order_line SET ol_delivery_d = ?" + OF_LINES);
    sumLines = new Sql(connection, "SELECT SUM(ol_amount) FROM order_line" + OF_LINES);
    chargeCustomer =
        new Sql(
            connection,
            """
            UPDATE customer SET c_balance = c_balance + ?, c_delivery_cnt = c_delivery_cnt + 1
            WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?
            """);
  }

  /** Delivers the oldest new order of each district that has one, and returns how many it did. */
  int enter(Input.Deliver deliver, Timestamp now) throws SQLException {
    int w = deliver.warehouse();
    int delivered = 0;
    for (int d = 1; d <= TpcC.DISTRICTS; d++) {
      Optional<Integer> oldest = oldestNewOrder.first(row -> row.getInt(1), w, d);
      if (oldest.isPresent()) {
        int order = oldest.get();
        deleteNewOrder.changeOne(w, d, order);
        setCarrier.changeOne(deliver.carrier(), w, d, order);
        int customer = readCustomer.one(row -> row.getInt(1), w, d, order);
        dateLines.change(now, w, d, order);
        BigDecimal amount = sumLines.one(row -> row.getBigDecimal(1), w, d, order);
        chargeCustomer.changeOne(amount, w, d, customer);
        delivered++;
      }
    }
    return delivered;
  }
}
