package io.nvlog.bench.contender;

/** Which of nvlog's ways to commit is measured. Every other contender has only one. */
public enum Style {
  /** An append, or for several records a transaction with the default flush policy. */
  ON_COMMIT,
  /** The same, with each record persisted as it is added. */
  ON_INSERT,
  /** A batch. */
  BATCH,
  /** An append of a {@code PageDiff}, for a page of 4 KiB in which the payload's length changed. */
  DIFFERENCE
}
