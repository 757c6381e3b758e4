package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Problems;
import io.nvlog.bench.oltp.Sql;
import io.nvlog.bench.oltp.tpcc.Books.Subject;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One check of a wholesaler, in one scan of each table. Every {@link Condition} must hold, and the
 * transactions that left their dates must be exactly the acknowledged ones.
 */
final class Audit {
  private record Order(Subject customer, boolean delivered) {}

  private final TpcC scale;
  private final Books books = new Books();
  private final Map<Subject, Order> orders = new HashMap<>();
  private final Map<Subject, Integer> lastOrders = new HashMap<>();
  private final Map<Subject, IntSummaryStatistics> newOrders = new HashMap<>();
  private final BitSet recorded = new BitSet();
  private final BitSet repeated = new BitSet();

  Audit(TpcC scale) {
    this.scale = scale;
  }

  List<String> run(Connection connection, BitSet acknowledged) throws SQLException {
    // Orders come before their lines, and both kinds of order before the districts.
    Sql.scan(connection, "SELECT * FROM orders", this::order);
    Sql.scan(connection, "SELECT * FROM new_order", this::newOrder);
    Sql.scan(connection, "SELECT * FROM order_line", this::orderLine);
    Sql.scan(connection, "SELECT * FROM district", this::district);
    Sql.scan(connection, "SELECT * FROM warehouse", this::warehouse);
    Sql.scan(connection, "SELECT * FROM history", this::payment);
    Sql.scan(connection, "SELECT * FROM customer", this::customer);
    Sql.scan(connection, "SELECT s_w_id, s_i_id, s_ytd FROM stock WHERE s_ytd <> 0", this::stock);
    var problems = new Problems();
    problems.report("acknowledged commits are lost", Problems.minus(acknowledged, recorded));
    problems.report("transactions were never acknowledged", Problems.minus(recorded, acknowledged));
    problems.report("transactions took effect more than once", repeated);
    return Stream.concat(problems.list().stream(), books.failures().stream()).toList();
  }

  private void order(ResultSet row) throws SQLException {
    Subject order = key(row);
    boolean delivered = row.getObject("o_carrier_id") != null;
    int lines = row.getInt("o_ol_cnt");
    orders.put(order, new Order(order.withId(row.getInt("o_c_id")), delivered));
    lastOrders.merge(order.ofDistrict(), order.id(), Math::max);
    books.enter(Condition.DISTRICT_LINES, order.ofDistrict(), lines);
    books.enter(Condition.UNDELIVERED, order, delivered ? 0 : 1);
    books.enter(Condition.ORDER_LINES, order, lines);
    books.enter(Condition.DELIVERED, order.ofDistrict(), 1);
    recordOnce(row.getTimestamp("o_entry_d"));
  }

  private void newOrder(ResultSet row) throws SQLException {
    Subject order = key(row);
    newOrders
        .computeIfAbsent(order.ofDistrict(), _ -> new IntSummaryStatistics())
        .accept(order.id());
    books.enter(Condition.UNDELIVERED, order, -1);
    books.enter(Condition.DELIVERED, order.ofDistrict(), -1);
  }

  private void orderLine(ResultSet row) throws SQLException {
    Subject key = key(row);
    books.enter(Condition.DISTRICT_LINES, key.ofDistrict(), -1);
    books.enter(Condition.ORDER_LINES, key, -1);
    if (key.id() > scale.customers()) {
      var stock = new Subject(row.getInt("ol_supply_w_id"), 0, row.getInt("ol_i_id"));
      books.enter(Condition.STOCK, stock, -row.getLong("ol_quantity"));
    }
    Order order = orders.get(key);
    if (order == null) {
      return; // condition 6 reports it
    }
    Timestamp delivered = row.getTimestamp("ol_delivery_d");
    if ((delivered != null) != order.delivered()) {
      books.enter(Condition.LINE_DATES, key, 1);
    }
    if (delivered != null) {
      long amount = cents(row, "ol_amount");
      books.enter(Condition.BALANCE, order.customer(), -amount);
      books.enter(Condition.BALANCE_AND_PAID, order.customer(), -amount);
      int number = Stamps.numberOf(delivered);
      if (number > Stamps.LOADED) {
        recorded.set(number);
      }
    }
  }

  private void district(ResultSet row) throws SQLException {
    var district = new Subject(row.getInt("d_w_id"), row.getInt("d_id"), 0);
    long takings = cents(row, "d_ytd");
    long last = row.getLong("d_next_o_id") - 1;
    books.enter(Condition.WAREHOUSE_YTD, district.ofWarehouse(), -takings);
    books.enter(Condition.DISTRICT_HISTORY, district, takings);
    books.enter(Condition.NEXT_ORDER, district, last - lastOrders.getOrDefault(district, 0));
    books.enter(Condition.DELIVERED, district, -scale.deliveredAtFirst());
    IntSummaryStatistics ids = newOrders.get(district);
    if (ids != null) {
      books.enter(Condition.NEXT_NEW_ORDER, district, last - ids.getMax());
      books.enter(Condition.NO_GAPS, district, ids.getMax() - ids.getMin() + 1 - ids.getCount());
    }
  }

  private void warehouse(ResultSet row) throws SQLException {
    var warehouse = new Subject(row.getInt("w_id"), 0, 0);
    long takings = cents(row, "w_ytd");
    books.enter(Condition.WAREHOUSE_YTD, warehouse, takings);
    books.enter(Condition.WAREHOUSE_HISTORY, warehouse, takings);
  }

  private void payment(ResultSet row) throws SQLException {
    var district = new Subject(row.getInt("h_w_id"), row.getInt("h_d_id"), 0);
    long amount = cents(row, "h_amount");
    books.enter(Condition.WAREHOUSE_HISTORY, district.ofWarehouse(), -amount);
    books.enter(Condition.DISTRICT_HISTORY, district, -amount);
    books.enter(Condition.BALANCE, key(row), amount);
    recordOnce(row.getTimestamp("h_date"));
  }

  private void customer(ResultSet row) throws SQLException {
    Subject customer = key(row);
    long balance = cents(row, "c_balance");
    books.enter(Condition.BALANCE, customer, balance);
    books.enter(Condition.BALANCE_AND_PAID, customer, balance + cents(row, "c_ytd_payment"));
    books.enter(Condition.DELIVERED, customer.ofDistrict(), -row.getLong("c_delivery_cnt"));
  }

  private void stock(ResultSet row) throws SQLException {
    books.enter(Condition.STOCK, new Subject(row.getInt(1), 0, row.getInt(2)), row.getLong(3));
  }

  private void recordOnce(Timestamp date) {
    int number = Stamps.numberOf(date);
    if (number > Stamps.LOADED) {
      repeated.set(number, recorded.get(number));
      recorded.set(number);
    }
  }

  /** Most tables start with a warehouse, a district, and an order or a customer. */
  private static Subject key(ResultSet row) throws SQLException {
    return new Subject(row.getInt(1), row.getInt(2), row.getInt(3));
  }

  private static long cents(ResultSet row, String column) throws SQLException {
    return row.getBigDecimal(column).movePointRight(2).longValueExact();
  }
}
