package io.nvlog.bench.oltp.tatp;

import java.util.BitSet;

/**
 * The audit of a column that transactions overwrite. Tell it first what was found, then what was
 * written, and last what was loaded.
 */
final class Column {
  private final int keysEach;
  private final long[] values;
  private final BitSet found = new BitSet();
  private final BitSet written = new BitSet();
  private final BitSet loaded = new BitSet();
  private final BitSet explained = new BitSet();

  /** Each subscriber, from id 1, has {@code keysEach} keys in a row. */
  Column(int subscribers, int keysEach) {
    this.keysEach = keysEach;
    this.values = new long[(subscribers + 1) * keysEach];
  }

  void found(int key, long value) {
    found.set(key);
    values[key] = value;
  }

  void written(int key, long value) {
    written.set(key);
    explain(key, value);
  }

  void loaded(int key, long value) {
    loaded.set(key);
    if (!written.get(key)) {
      explain(key, value);
    }
  }

  /** Returns the subscribers with a row too many, a row too few, or a value from nowhere. */
  BitSet wrong() {
    var keys = (BitSet) found.clone();
    keys.or(loaded);
    keys.andNot(explained);
    var ids = new BitSet();
    keys.stream().forEach(key -> ids.set(key / keysEach));
    return ids;
  }

  private void explain(int key, long value) {
    if (found.get(key) && values[key] == value) {
      explained.set(key);
    }
  }
}
