package io.nvlog.bench.oltp.tpcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.nvlog.bench.oltp.Specimen;
import io.nvlog.bench.oltp.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TpcCTest {
  private static final TpcC SCALE = new TpcC(2, 50, 10);
  private static Specimen database;

  /** It runs past a mistyped order. */
  @BeforeAll
  static void run() throws SQLException {
    database = new Specimen(SCALE);
    database.run(SCALE, Math.max(200, first(0, TpcCTest::isMistyped) + 1));
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  @Test
  void anIntactWholesalerPasses() throws SQLException {
    assertThat(database.auditAfter("")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void eachConditionCanFail(Condition condition) throws SQLException {
    String district = " WHERE d_w_id = 1 AND d_id = 2";
    String customer = " WHERE c_w_id = 1 AND c_d_id = 2 AND c_id = 3";
    String order = " WHERE o_w_id = 1 AND o_d_id = 2 AND o_id = 3";
    String line = " WHERE ol_w_id = 1 AND ol_d_id = 2 AND ol_o_id = 3 AND ol_number = 1";
    String damage =
        switch (condition) {
          case WAREHOUSE_YTD, DISTRICT_HISTORY ->
              "UPDATE district SET d_ytd = d_ytd + 0.01" + district;
          case NEXT_ORDER -> "UPDATE district SET d_next_o_id = d_next_o_id + 1" + district;
          case NEXT_NEW_ORDER -> "INSERT INTO new_order VALUES (1, 2, 999)";
          case NO_GAPS -> "INSERT INTO new_order VALUES (1, 2, 1), (1, 2, 3)";
          case DISTRICT_LINES, ORDER_LINES -> "DELETE FROM order_line" + line;
          case UNDELIVERED -> "UPDATE orders SET o_carrier_id = NULL" + order;
          case LINE_DATES -> "UPDATE order_line SET ol_delivery_d = NULL" + line;
          case WAREHOUSE_HISTORY -> "UPDATE warehouse SET w_ytd = w_ytd - 0.01 WHERE w_id = 1";
          case BALANCE -> "UPDATE customer SET c_balance = c_balance + 0.01" + customer;
          case DELIVERED -> "UPDATE customer SET c_delivery_cnt = c_delivery_cnt + 1" + customer;
          case BALANCE_AND_PAID -> "UPDATE customer SET c_ytd_payment = 0" + customer;
          case STOCK -> "UPDATE stock SET s_ytd = s_ytd + 1 WHERE s_w_id = 1 AND s_i_id = 9";
        };
    assertThat(database.auditAfter(damage))
        .anyMatch(
            problem -> problem.contains(condition.text() + "; exceptions: 1, from warehouse 1"));
  }

  @ParameterizedTest
  @ValueSource(classes = {Input.Order.class, Input.Pay.class, Input.Deliver.class})
  void aCommitThatIsLostWholeOrWasNeverAcknowledgedIsNamed(Class<?> kind) throws SQLException {
    int lost = first(database.nextNumber(), kind::isInstance);
    assertThat(database.auditFlipping(lost))
        .containsExactly("acknowledged commits are lost: 1, from number " + lost);
    int done = first(0, input -> kind.isInstance(input) && !isMistyped(input));
    assertThat(database.auditFlipping(done))
        .containsExactly("transactions were never acknowledged: 1, from number " + done);
  }

  @Test
  void aPaymentThatIsRecordedTwiceIsNamed() throws SQLException {
    int paid = first(0, Input.Pay.class::isInstance);
    assertThat(
            database.auditAfter(
                "INSERT INTO history SELECT * FROM history WHERE h_date = '%s'"
                    .formatted(Stamps.of(paid))))
        .contains("transactions took effect more than once: 1, from number " + paid);
  }

  @Test
  void anOrderForAnUnknownItemIsRolledBack() {
    assertThat(database.acknowledged().get(first(0, TpcCTest::isMistyped))).isFalse();
  }

  @Test
  void deliverySkipsDistrictsThatHaveNoNewOrder() throws SQLException {
    Sql.runScript(
        database.connection(), "DELETE FROM new_order; INSERT INTO new_order VALUES (1, 4, 9)");
    var delivery = new Delivery(database.connection());
    assertThat(delivery.enter(new Input.Deliver(1, 1), Stamps.of(0))).isEqualTo(1);
    assertThat(delivery.enter(new Input.Deliver(1, 1), Stamps.of(0))).isZero();
    database.connection().rollback();
  }

  @Test
  void orderStatusShowsTheOrderJustEntered() throws SQLException {
    var lines = List.of(new Input.Line(4, 1, 2), new Input.Line(8, 2, 3));
    new NewOrder(database.connection()).enter(new Input.Order(1, 2, 3, lines), Stamps.of(0));
    var status = new OrderStatus(database.connection(), new CustomerFinder(database.connection()));
    var third = new Input.Customer(1, 2, new Input.ByLastName("BARBARABLE"));
    assertThat(status.linesOfLastOrder(new Input.AskStatus(third)))
        .map(row -> new Input.Line((int) row[0], (int) row[1], (int) row[2]))
        .isEqualTo(lines);
    database.connection().rollback();
  }

  @Test
  void stockLevelCountsEachLowItemOnce() throws SQLException {
    Sql.runScript(
        database.connection(),
        "UPDATE stock SET s_quantity = CASE WHEN s_i_id <= 2 THEN 14 ELSE 15 END");
    var lines = List.of(new Input.Line(1, 2, 1), new Input.Line(1, 2, 1), new Input.Line(2, 2, 1));
    new NewOrder(database.connection()).enter(new Input.Order(1, 2, 3, lines), Stamps.of(0));
    assertThat(new StockLevel(database.connection()).countLow(new Input.AskStock(1, 2, 15)))
        .isEqualTo(2);
    database.connection().rollback();
  }

  @Test
  void stockIsNeverLeftOutsideItsBounds() throws SQLException {
    assertThat(
            database.integer("SELECT COUNT(*) FROM stock WHERE s_quantity NOT BETWEEN 10 AND 100"))
        .isZero();
  }

  @Test
  void theInputsHaveTheSpecifiedShares() {
    List<Input> all = IntStream.range(0, 50_000).mapToObj(n -> Inputs.numbered(n, SCALE)).toList();
    assertThat(percent(all, Input.Order.class::isInstance)).isCloseTo(45, within(0.7));
    assertThat(percent(all, Input.Pay.class::isInstance)).isCloseTo(43, within(0.7));
    assertThat(percent(all, Input.Deliver.class::isInstance)).isCloseTo(4, within(0.3));
    assertThat(percent(all, Input.AskStatus.class::isInstance)).isCloseTo(4, within(0.3));

    List<Input.Order> orders = only(all, Input.Order.class);
    assertThat(percent(orders, TpcCTest::isMistyped)).isBetween(0.8, 1.2);
    List<Boolean> remote =
        orders.stream()
            .flatMap(order -> order.lines().stream().map(it -> it.supplier() != order.warehouse()))
            .toList();
    assertThat((double) remote.size() / orders.size()).isBetween(9.9, 10.1);
    assertThat(percent(remote, it -> it)).isBetween(0.9, 1.1);

    List<Input.Pay> pays = only(all, Input.Pay.class);
    assertThat(percent(pays, it -> it.customer().warehouse() != it.warehouse()))
        .isBetween(14.0, 16.0);
    assertThat(percent(pays, it -> it.customer().known() instanceof Input.ByLastName))
        .isBetween(58.0, 62.0);
  }

  private static boolean isMistyped(Input input) {
    return input instanceof Input.Order order && order.lines().getLast().item() > SCALE.items();
  }

  private static int first(int from, Predicate<Input> wanted) {
    return IntStream.iterate(from, number -> number + 1)
        .filter(number -> wanted.test(Inputs.numbered(number, SCALE)))
        .findFirst()
        .orElseThrow();
  }

  private static <T> List<T> only(List<Input> inputs, Class<T> kind) {
    return inputs.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private static <T> double percent(List<T> all, Predicate<? super T> counted) {
    return 100.0 * (double) all.stream().filter(counted).count() / all.size();
  }
}
