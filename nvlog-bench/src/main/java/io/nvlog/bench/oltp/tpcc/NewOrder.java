package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Optional;

/** The New-Order transaction, of clause 2.4. */
final class NewOrder {
  private record District(BigDecimal tax, int nextOrder) {}

  private record Stock(int quantity, String districtInfo) {}

  private final Sql warehouseTax;
  private final Sql readDistrict;
  private final Sql advanceDistrict;
  private final Sql readCustomer;
  private final Sql insertOrder;
  private final Sql insertNewOrder;
  private final Sql readItem;
  private final Sql readStock;
  private final Sql updateStock;
  private final Sql insertLine;

  NewOrder(Connection connection) throws SQLException {
    warehouseTax = new Sql(connection, "SELECT w_tax FROM warehouse WHERE w_id = ?");
    readDistrict =
        new Sql(
            connection,
            "SELECT d_tax, d_next_o_id FROM district WHERE d_w_id = ? AND d_id = ? FOR UPDATE");
    advanceDistrict =
        new Sql(connection, "UPDATE district SET d_next_o_id = ? WHERE d_w_id = ? AND d_id = ?");
    readCustomer =
        new Sql(
            connection,
            """
            SELECT c_discount, c_last, c_credit FROM customer
            WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?
            """);
    insertOrder = Sql.insert(connection, "orders", 8);
    insertNewOrder = Sql.insert(connection, "new_order", 3);
    readItem = new Sql(connection, "SELECT i_price, i_name, i_data FROM item WHERE i_id = ?");
    readStock =
        new Sql(
            connection,
            """
            SELECT s_dist_01, s_dist_02, s_dist_03, s_dist_04, s_dist_05, s_dist_06, s_dist_07,
                   s_dist_08, s_dist_09, s_dist_10, s_quantity, s_data
            FROM stock WHERE s_w_id = ? AND s_i_id = ? FOR UPDATE OF s_quantity
            """);
    updateStock =
        new Sql(
            connection,
            """
            UPDATE stock SET s_quantity = ?, s_ytd = s_ytd + ?, s_order_cnt = s_order_cnt + 1,
                             s_remote_cnt = s_remote_cnt + ?
            WHERE s_w_id = ? AND s_i_id = ?
            """);
    insertLine = Sql.insert(connection, "order_line", 10);
  }

  /** Returns the total to pay; or nothing if an item does not exist, and it must be rolled back. */
  Optional<BigDecimal> enter(Input.Order order, Timestamp now) throws SQLException {
    int w = order.warehouse();
    int d = order.district();
    BigDecimal tax = warehouseTax.one(row -> row.getBigDecimal(1), w);
    District district =
        readDistrict.one(row -> new District(row.getBigDecimal(1), row.getInt(2)), w, d);
    int id = district.nextOrder();
    advanceDistrict.changeOne(id + 1, w, d);
    BigDecimal discount = readCustomer.one(row -> row.getBigDecimal(1), w, d, order.customer());
    List<Input.Line> lines = order.lines();
    int allLocal = lines.stream().allMatch(line -> line.supplier() == w) ? 1 : 0;
    insertOrder.changeOne(w, d, id, order.customer(), now, null, lines.size(), allLocal);
    insertNewOrder.changeOne(w, d, id);
    BigDecimal sum = BigDecimal.ZERO;
    for (int i = 0; i < lines.size(); i++) {
      Input.Line line = lines.get(i);
      Optional<BigDecimal> price = readItem.first(row -> row.getBigDecimal(1), line.item());
      if (price.isEmpty()) {
        return Optional.empty();
      }
      String info = takeFromStock(order, line);
      BigDecimal amount = price.get().multiply(BigDecimal.valueOf(line.quantity()));
      insertLine.changeOne(
          w, d, id, i + 1, line.item(), line.supplier(), null, line.quantity(), amount, info);
      sum = sum.add(amount);
    }
    return Optional.of(
        sum.multiply(BigDecimal.ONE.subtract(discount))
            .multiply(BigDecimal.ONE.add(tax).add(district.tax())));
  }

  /** Restocks an item that would run low, and returns the stock's text for the district. */
  private String takeFromStock(Input.Order order, Input.Line line) throws SQLException {
    Stock stock =
        readStock.one(
            row -> new Stock(row.getInt(TpcC.DISTRICTS + 1), row.getString(order.district())),
            line.supplier(),
            line.item());
    int left = stock.quantity() - line.quantity();
    int remote = line.supplier() == order.warehouse() ? 0 : 1;
    updateStock.changeOne(
        left >= 10 ? left : left + 91, line.quantity(), remote, line.supplier(), line.item());
    return stock.districtInfo();
  }
}
