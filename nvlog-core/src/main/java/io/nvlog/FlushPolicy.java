package io.nvlog;

/** When the records of an open transaction become durable. */
public enum FlushPolicy {
  /** Together at commit, under one fence or one sync. */
  ON_COMMIT,

  /**
   * Each before its {@code append} returns. Choose this if a transaction can build on another's
   * uncommitted change.
   */
  ON_INSERT
}
