package io.nvlog.internal.ring;

/**
 * What writers have appended.
 *
 * @param records the records, committed or not
 * @param commits the transactions that committed
 * @param fences the fences with which they persisted their own frames
 */
public record Counts(long records, long commits, long fences) {
  static final Counts NONE = new Counts(0, 0, 0);

  Counts plus(Counts other) {
    return new Counts(records + other.records, commits + other.commits, fences + other.fences);
  }
}
