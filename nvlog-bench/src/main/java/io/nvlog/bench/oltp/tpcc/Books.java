package io.nvlog.bench.oltp.tpcc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks conditions by double entry: what is entered under a condition and a key must sum to 0. */
final class Books {
  /** A warehouse, a district, a customer, an order or a stock. Parts that it lacks are 0. */
  record Subject(int warehouse, int district, int id) {
    Subject ofWarehouse() {
      return new Subject(warehouse, 0, 0);
    }

    Subject ofDistrict() {
      return new Subject(warehouse, district, 0);
    }

    Subject withId(int other) {
      return new Subject(warehouse, district, other);
    }

    @Override
    public String toString() {
      return "warehouse "
          + warehouse
          + (district == 0 ? "" : ", district " + district)
          + (id == 0 ? "" : ", id " + id);
    }
  }

  private static final Comparator<Subject> ORDER =
      Comparator.comparingInt(Subject::warehouse)
          .thenComparingInt(Subject::district)
          .thenComparingInt(Subject::id);

  private final Map<Condition, Map<Subject, Long>> sums = new EnumMap<>(Condition.class);

  void enter(Condition condition, Subject key, long amount) {
    sums.computeIfAbsent(condition, _ -> new HashMap<>()).merge(key, amount, Long::sum);
  }

  /** Returns a sentence for each condition that fails. */
  List<String> failures() {
    var sentences = new ArrayList<String>();
    sums.forEach(
        (condition, byKey) -> {
          List<Subject> keys =
              byKey.entrySet().stream()
                  .filter(sum -> sum.getValue() != 0)
                  .map(Map.Entry::getKey)
                  .sorted(ORDER)
                  .toList();
          if (!keys.isEmpty()) {
            sentences.add(
                "condition %s; exceptions: %d, from %s"
                    .formatted(condition.text(), keys.size(), keys.getFirst()));
          }
        });
    return sentences;
  }
}
