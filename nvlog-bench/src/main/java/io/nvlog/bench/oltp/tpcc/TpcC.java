package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/**
 * A wholesaler, derived from TPC-C: its nine tables, five transactions and mix, at SERIALIZABLE. It
 * differs in these ways:
 *
 * <ul>
 *   <li>There are no terminals, so no keying or thinking time. Each transaction draws its home
 *       warehouse, and Delivery runs at once, as one transaction.
 *   <li>The size is chosen, and does not grow with the throughput. There are no foreign keys.
 *   <li>The dates that a transaction writes stand for its number: see {@link Stamps}.
 * </ul>
 *
 * @param customers how many each district has
 */
public record TpcC(int warehouses, int items, int customers) implements Workload {
  /** How many items TPC-C has. */
  public static final int STANDARD_ITEMS = 100_000;

  /** How many customers a district has in TPC-C. */
  public static final int STANDARD_CUSTOMERS = 3_000;

  /** The share of Order-Status and Stock-Level. */
  public static final int READ_PERCENT = 8;

  static final int DISTRICTS = 10;

  /** Returns how many of a district's first orders, one for each customer, were delivered. */
  int deliveredAtFirst() {
    return customers * 7 / 10;
  }

  /** Returns how many last names are in use. Each is in every district. */
  int lastNames() {
    return Math.min(1000, customers);
  }

  @Override
  public long estimatedBytes() {
    return 150L * items + warehouses * (450L * items + 2_500L * DISTRICTS * customers);
  }

  @Override
  public void load(Connection connection) throws SQLException {
    Loader.load(connection, this);
  }

  @Override
  public Client client(Connection connection) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    var customerFinder = new CustomerFinder(connection);
    var newOrder = new NewOrder(connection);
    var payment = new Payment(connection, customerFinder);
    var delivery = new Delivery(connection);
    var orderStatus = new OrderStatus(connection, customerFinder);
    var stockLevel = new StockLevel(connection);
    return number -> {
      boolean changed = false;
      switch (Inputs.numbered(number, this)) {
        case Input.Order order -> {
          if (newOrder.enter(order, Stamps.of(number)).isEmpty()) {
            connection.rollback();
            return false;
          }
          changed = true;
        }
        case Input.Pay pay -> {
          payment.enter(pay, Stamps.of(number));
          changed = true;
        }
        case Input.Deliver deliver -> changed = delivery.enter(deliver, Stamps.of(number)) > 0;
        case Input.AskStatus ask -> orderStatus.linesOfLastOrder(ask);
        case Input.AskStock ask -> stockLevel.countLow(ask);
      }
      connection.commit();
      return changed;
    };
  }

  @Override
  public List<String> audit(Connection connection, BitSet acknowledged) throws SQLException {
    return new Audit(this).run(connection, acknowledged);
  }
}
