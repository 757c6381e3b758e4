package io.nvlog.internal.ring;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** An atomic number with a cache line to itself, so that changing it slows no reader of another. */
final class Cell {
  private static final VarHandle VALUE =
      ConstantBootstraps.fieldVarHandle(
          MethodHandles.lookup(), "value", VarHandle.class, Cell.class, long.class);

  @SuppressWarnings("unused")
  private long before1, before2, before3, before4, before5, before6, before7;

  private volatile long value;

  @SuppressWarnings("unused")
  private long after1, after2, after3, after4, after5, after6, after7;

  Cell(long value) {
    this.value = value;
  }

  long get() {
    return value;
  }

  void add(long amount) {
    var _ = (long) VALUE.getAndAdd(this, amount);
  }

  void setBits(long bits) {
    var _ = (long) VALUE.getAndBitwiseOr(this, bits);
  }

  /** Returns the value that was there, which is {@code expected} if it has been replaced. */
  long compareAndExchange(long expected, long next) {
    return (long) VALUE.compareAndExchange(this, expected, next);
  }

  void raiseTo(long floor) {
    long seen = value;
    while (seen < floor && compareAndExchange(seen, floor) != seen) {
      seen = value;
    }
  }
}
