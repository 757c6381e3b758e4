package io.nvlog.bench.oltp.tpcc;

/** What must hold in a sound database. The numbered ones are those of TPC-C's clause 3.3.2. */
enum Condition {
  WAREHOUSE_YTD("1: a warehouse's takings are those of its districts"),
  NEXT_ORDER("2: a district's next order follows its last order"),
  NEXT_NEW_ORDER("2: a district's next order follows its last new order, if it has any"),
  NO_GAPS("3: a district's new orders have no gap"),
  DISTRICT_LINES("4: a district has as many order lines as its orders say"),
  UNDELIVERED("5: an order is a new order exactly if it has no carrier"),
  ORDER_LINES("6: an order has as many lines as it says"),
  LINE_DATES("7: an order's lines have a delivery date exactly if it has a carrier"),
  WAREHOUSE_HISTORY("8: a warehouse's takings are the sum of its history"),
  DISTRICT_HISTORY("9: a district's takings are the sum of its history"),
  BALANCE("10: a customer's balance is the deliveries less the payments in the history"),
  /** As written, it holds only until the first Delivery, so the deliveries since are added. */
  DELIVERED("11: a district's delivered orders are the first 70%, and its customers' deliveries"),
  BALANCE_AND_PAID("12: a customer's balance and payments add up to the deliveries"),
  STOCK("on stock: an item's sales are the quantities ordered since the load");

  private final String text;

  Condition(String text) {
    this.text = text;
  }

  String text() {
    return text;
  }
}
