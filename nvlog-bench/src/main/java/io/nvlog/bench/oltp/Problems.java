package io.nvlog.bench.oltp;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What an audit has found wrong. */
public final class Problems {
  private final List<String> sentences = new ArrayList<>();

  /** Notes a fault of some numbered rows or transactions, if there are any. */
  public void report(String what, BitSet numbers) {
    if (!numbers.isEmpty()) {
      sentences.add(
          "%s: %d, from number %d".formatted(what, numbers.cardinality(), numbers.nextSetBit(0)));
    }
  }

  /** Returns the numbers that are in one set and not in another. */
  public static BitSet minus(BitSet all, BitSet without) {
    var rest = (BitSet) all.clone();
    rest.andNot(without);
    return rest;
  }

  /** Returns a sentence for each kind of fault. */
  public List<String> list() {
    return List.copyOf(sentences);
  }
}
