package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;

/** The Payment transaction, of clause 2.5. It updates each row before it reads it. */
final class Payment {
  private static final String OF_CUSTOMER = " WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?";
  private static final int LONGEST_DATA = 500;

  private final CustomerFinder finder;
  private final Sql payWarehouse;
  private final Sql readWarehouse;
  private final Sql payDistrict;
  private final Sql readDistrict;
  private final Sql payCustomer;
  private final Sql readCustomer;
  private final Sql readData;
  private final Sql writeData;
  private final Sql insertHistory;

  Payment(Connection connection, CustomerFinder finder) throws SQLException {
    this.finder = finder;
    payWarehouse = new Sql(connection, "UPDATE warehouse SET w_ytd = w_ytd + ? WHERE w_id = ?");
    readWarehouse =
        new Sql(
            connection,
            """
            SELECT w_name, w_street_1, w_street_2, w_city, w_state, w_zip
            FROM warehouse WHERE w_id = ?
            """);
    payDistrict =
        new Sql(connection, "UPDATE district SET d_ytd = d_ytd + ? WHERE d_w_id = ? AND d_id = ?");
    readDistrict =
        new Sql(
            connection,
            """
            SELECT d_name, d_street_1, d_street_2, d_city, d_state, d_zip
            FROM district WHERE d_w_id = ? AND d_id = ?
            """);
    payCustomer =
        new Sql(
            connection,
            """
            UPDATE customer SET c_balance = c_balance - ?, c_ytd_payment = c_ytd_payment + ?,
                                c_payment_cnt = c_payment_cnt + 1
            """
                + OF_CUSTOMER);
    readCustomer =
        new Sql(
            connection,
            """
            SELECT c_credit, c_first, c_middle, c_last, c_street_1, c_street_2, c_city, c_state,
                   c_zip, c_phone, c_since, c_credit_lim, c_discount, c_balance FROM customer
            """
                + OF_CUSTOMER);
    readData = new Sql(connection, "SELECT c_data FROM customer" + OF_CUSTOMER);
    writeData = new Sql(connection, "UPDATE customer SET c_data = ?" + OF_CUSTOMER);
    insertHistory = Sql.insert(connection, "history", 8);
  }

  void enter(Input.Pay pay, Timestamp now) throws SQLException {
    int w = pay.warehouse();
    int d = pay.district();
    BigDecimal amount = pay.amount();
    payWarehouse.changeOne(amount, w);
    Object warehouseName = readWarehouse.one(Sql::columns, w)[0];
    payDistrict.changeOne(amount, w, d);
    Object districtName = readDistrict.one(Sql::columns, w, d)[0];

    int cw = pay.customer().warehouse();
    int cd = pay.customer().district();
    int c = finder.idOf(pay.customer());
    payCustomer.changeOne(amount, amount, cw, cd, c);
    boolean badCredit = readCustomer.one(Sql::columns, cw, cd, c)[0].equals("BC");
    if (badCredit) {
      String data =
          List.of(c, cd, cw, d, w, amount) + readData.one(row -> row.getString(1), cw, cd, c);
      writeData.changeOne(data.substring(0, Math.min(data.length(), LONGEST_DATA)), cw, cd, c);
    }
    insertHistory.changeOne(cw, cd, c, w, d, now, amount, warehouseName + "    " + districtName);
  }
}
