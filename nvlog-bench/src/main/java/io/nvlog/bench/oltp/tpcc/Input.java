package io.nvlog.bench.oltp.tpcc;

import java.math.BigDecimal;
import java.util.List;

/** What a terminal would send for one transaction. Every id starts at 1. */
sealed interface Input {
  record Order(int warehouse, int district, int customer, List<Line> lines) implements Input {}

  record Pay(int warehouse, int district, Customer customer, BigDecimal amount) implements Input {}

  record Deliver(int warehouse, int carrier) implements Input {}

  record AskStatus(Customer customer) implements Input {}

  record AskStock(int warehouse, int district, int threshold) implements Input {}

  record Line(int item, int supplier, int quantity) {}

  record Customer(int warehouse, int district, Known known) {}

  /** How a customer is known in a district. */
  sealed interface Known {}

  record ById(int id) implements Known {}

  record ByLastName(String name) implements Known {}
}
