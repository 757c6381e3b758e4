package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Dice;
import io.nvlog.bench.oltp.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;

/** Fills the tables by the rules of TPC-C's clause 4.3. */
final class Loader {
  /** Each customer starts with one payment of this much. */
  private static final long FIRST_PAYMENT_CENTS = 1_000;

  private static final String ORIGINAL = "ORIGINAL";

  private final TpcC scale;
  private final Dice dice = new Dice(Long.MIN_VALUE);
  private final Timestamp now = Stamps.of(Stamps.LOADED);
  private final Sql items;
  private final Sql warehouses;
  private final Sql stocks;
  private final Sql districts;
  private final Sql customers;
  private final Sql history;
  private final Sql orders;
  private final Sql newOrders;
  private final Sql orderLines;

  private Loader(Connection connection, TpcC scale) throws SQLException {
    this.scale = scale;
    items = Sql.insert(connection, "item", 5);
    warehouses = Sql.insert(connection, "warehouse", 9);
    stocks = Sql.insert(connection, "stock", 17);
    districts = Sql.insert(connection, "district", 11);
    customers = Sql.insert(connection, "customer", 21);
    history = Sql.insert(connection, "history", 8);
    orders = Sql.insert(connection, "orders", 8);
    newOrders = Sql.insert(connection, "new_order", 3);
    orderLines = Sql.insert(connection, "order_line", 10);
  }

  static void load(Connection connection, TpcC scale) throws SQLException {
    Sql.runScript(connection, Schema.TABLES);
    var loader = new Loader(connection, scale);
    for (int item = 1; item <= scale.items(); item++) {
      loader.item(item);
    }
    for (int warehouse = 1; warehouse <= scale.warehouses(); warehouse++) {
      loader.warehouse(warehouse);
    }
    Sql.runScript(connection, Schema.KEYS);
    connection.commit();
  }

  private void item(int id) throws SQLException {
    BigDecimal price = money(dice.between(100, 10_000));
    items.changeOne(id, dice.between(1, 10_000), dice.letters(14, 24), price, brand());
  }

  private void warehouse(int id) throws SQLException {
    List<Object> row = withAddress(id, dice.letters(6, 10));
    row.add(rate(2_000));
    row.add(money(FIRST_PAYMENT_CENTS * scale.customers() * TpcC.DISTRICTS));
    warehouses.changeOne(row.toArray());
    for (int item = 1; item <= scale.items(); item++) {
      var stock = new ArrayList<Object>(List.of(id, item, dice.between(10, 100), 0, 0, 0, brand()));
      for (int district = 1; district <= TpcC.DISTRICTS; district++) {
        stock.add(dice.letters(24, 24));
      }
      stocks.changeOne(stock.toArray());
    }
    for (int district = 1; district <= TpcC.DISTRICTS; district++) {
      district(id, district);
    }
  }

  private void district(int warehouse, int id) throws SQLException {
    List<Object> row = withAddress(warehouse, id, dice.letters(6, 10));
    row.add(rate(2_000));
    row.add(money(FIRST_PAYMENT_CENTS * scale.customers()));
    row.add(scale.customers() + 1);
    districts.changeOne(row.toArray());
    int[] buyers = dice.permutation(scale.customers());
    for (int i = 1; i <= scale.customers(); i++) {
      customer(warehouse, id, i);
      order(warehouse, id, i, buyers[i - 1]);
    }
  }

  private void customer(int warehouse, int district, int id) throws SQLException {
    int name =
        id <= scale.lastNames() ? id - 1 : dice.skewed(255, Inputs.NAME_SHIFT_AT_LOAD, 0, 999);
    BigDecimal paid = money(FIRST_PAYMENT_CENTS);
    List<Object> row =
        withAddress(warehouse, district, id, dice.letters(8, 16), "OE", Inputs.lastName(name));
    row.addAll(List.of(dice.digits(16), now, dice.percent(10) ? "BC" : "GC", money(5_000_000)));
    row.addAll(List.of(rate(5_000), paid.negate(), paid, 1, 0, dice.letters(300, 500)));
    customers.changeOne(row.toArray());
    history.changeOne(
        warehouse, district, id, warehouse, district, now, paid, dice.letters(12, 24));
  }

  private void order(int warehouse, int district, int id, int customer) throws SQLException {
    boolean delivered = id <= scale.deliveredAtFirst();
    int lines = dice.between(5, 15);
    Integer carrier = delivered ? dice.between(1, 10) : null;
    orders.changeOne(warehouse, district, id, customer, now, carrier, lines, 1);
    if (!delivered) {
      newOrders.changeOne(warehouse, district, id);
    }
    for (int line = 1; line <= lines; line++) {
      int item = dice.between(1, scale.items());
      Timestamp date = delivered ? now : null;
      BigDecimal amount = money(delivered ? 0 : dice.between(1, 999_999));
      String info = dice.letters(24, 24);
      orderLines.changeOne(warehouse, district, id, line, item, warehouse, date, 5, amount, info);
    }
  }

  /** Starts a row with some columns and an address. */
  private List<Object> withAddress(Object... first) {
    var row = new ArrayList<>(List.of(first));
    row.addAll(List.of(dice.letters(10, 20), dice.letters(10, 20), dice.letters(10, 20)));
    row.addAll(List.of(dice.letters(2, 2), dice.digits(4) + "11111"));
    return row;
  }

  private String brand() {
    var text = new StringBuilder(dice.letters(26, 50));
    if (dice.percent(10)) {
      int at = dice.between(0, text.length() - ORIGINAL.length());
      text.replace(at, at + ORIGINAL.length(), ORIGINAL);
    }
    return text.toString();
  }

  private BigDecimal rate(int mostTenThousandths) {
    return BigDecimal.valueOf(dice.between(0, mostTenThousandths), 4);
  }

  private static BigDecimal money(long cents) {
    return BigDecimal.valueOf(cents, 2);
  }
}
