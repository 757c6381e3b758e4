package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/** The Stock-Level transaction, of clause 2.8, which needs only to read committed data. */
final class StockLevel {
  private static final int RECENT_ORDERS = 20;

  private final Sql nextOrder;
  private final Sql lowItems;

  StockLevel(Connection connection) throws SQLException {
    nextOrder =
        new Sql(
            connection, "SELECT d_next_o_id FROM district WHERE d_w_id = ? AND d_id = ? WITH CS");
    lowItems =
        new Sql(
            connection,
            """
            SELECT COUNT(DISTINCT s_i_id) FROM --DERBY-PROPERTIES joinOrder=FIXED
              order_line --DERBY-PROPERTIES constraint=order_line_key
              , stock --DERBY-PROPERTIES constraint=stock_key, joinStrategy=NESTEDLOOP
            WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id >= ? AND ol_o_id < ?
              AND s_w_id = ol_w_id AND s_i_id = ol_i_id AND s_quantity < ?
            WITH CS
            """);
  }

  /** Counts the items of the district's recent orders whose stock is below the threshold. */
  int countLow(Input.AskStock ask) throws SQLException {
    int w = ask.warehouse();
    int d = ask.district();
    int next = nextOrder.one(row -> row.getInt(1), w, d);
    return lowItems.one(row -> row.getInt(1), w, d, next - RECENT_ORDERS, next, ask.threshold());
  }
}
