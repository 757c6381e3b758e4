package io.nvlog.bench.oltp.tpcc;

import io.nvlog.bench.oltp.Dice;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Draws the input of the transaction that has a number. It is the same every time. */
final class Inputs {
  private static final List<String> SYLLABLES =
      List.of("BAR", "OUGHT", "ABLE", "PRI", "PRES", "ESE", "ANTI", "CALLY", "ATION", "EING");

  // NURand's constants. Those for last names must be 65 to 119 apart, but not 96 or 112.
  static final int NAME_SHIFT_AT_LOAD = 41;
  private static final int NAME_SHIFT = NAME_SHIFT_AT_LOAD + 80;
  private static final int CUSTOMER_SHIFT = 517;
  private static final int ITEM_SHIFT = 3_301;

  /** Locks are taken in this order, so that two orders do not deadlock over stock. */
  private static final Comparator<Input.Line> LOCK_ORDER =
      Comparator.comparingInt(Input.Line::item).thenComparingInt(Input.Line::supplier);

  private final TpcC scale;
  private final Dice dice;
  private final int home;

  private Inputs(int number, TpcC scale) {
    this.scale = scale;
    this.dice = new Dice(number);
    this.home = dice.between(1, scale.warehouses());
  }

  static Input numbered(int number, TpcC scale) {
    return new Inputs(number, scale).draw();
  }

  /** Returns the name that a number from 0 to 999 spells, a syllable for each digit. */
  static String lastName(int number) {
    return SYLLABLES.get(number / 100)
        + SYLLABLES.get(number / 10 % 10)
        + SYLLABLES.get(number % 10);
  }

  private Input draw() {
    int draw = dice.between(1, 100);
    if (draw <= 45) {
      return order();
    } else if (draw <= 45 + 43) {
      return pay();
    } else if (draw <= 45 + 43 + 4) {
      return new Input.Deliver(home, dice.between(1, 10));
    } else if (draw <= 45 + 43 + 4 + 4) {
      return new Input.AskStatus(customer(home, district()));
    }
    return new Input.AskStock(home, district(), dice.between(10, 20));
  }

  private Input order() {
    var lines = new ArrayList<Input.Line>();
    boolean mistyped = dice.percent(1);
    for (int left = dice.between(5, 15); left > 0; left--) {
      int item =
          mistyped && left == 1
              ? scale.items() + 1
              : dice.skewed(8191, ITEM_SHIFT, 1, scale.items());
      lines.add(new Input.Line(item, dice.percent(1) ? remote() : home, dice.between(1, 10)));
    }
    lines.sort(LOCK_ORDER);
    return new Input.Order(home, district(), customerId(), lines);
  }

  private Input pay() {
    int district = district();
    Input.Customer customer =
        scale.warehouses() > 1 && dice.percent(15)
            ? customer(remote(), district())
            : customer(home, district);
    return new Input.Pay(
        home, district, customer, BigDecimal.valueOf(dice.between(100, 500_000), 2));
  }

  private Input.Customer customer(int warehouse, int district) {
    Input.Known known =
        dice.percent(60)
            ? new Input.ByLastName(lastName(dice.skewed(255, NAME_SHIFT, 0, scale.lastNames() - 1)))
            : new Input.ById(customerId());
    return new Input.Customer(warehouse, district, known);
  }

  private int customerId() {
    return dice.skewed(1023, CUSTOMER_SHIFT, 1, scale.customers());
  }

  private int district() {
    return dice.between(1, TpcC.DISTRICTS);
  }

  /** Returns another warehouse than the home, if there is one. */
  private int remote() {
    int others = scale.warehouses() - 1;
    return others == 0 ? home : (home - 1 + dice.between(1, others)) % scale.warehouses() + 1;
  }
}
