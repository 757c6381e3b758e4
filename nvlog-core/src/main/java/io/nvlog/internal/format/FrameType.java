package io.nvlog.internal.format;

import org.jspecify.annotations.Nullable;

/** What a frame means. The codes are part of the format. */
public enum FrameType {
  /** A record that is a whole, committed transaction. */
  SINGLE(1),

  /** A record that counts only if its transaction commits. */
  RECORD(2),

  /**
   * A record that is redone whatever becomes of its transaction, and undone unless that commits.
   */
  UPDATE(3),

  /** Takes back the records after its undo-next LSN, and carries the change that undid one. */
  COMPENSATION(4),

  /** Takes back the records after its undo-next LSN, with nothing to redo. */
  ROLLBACK(5),

  /** Commits a transaction. */
  COMMIT(6),

  /** Ends a transaction that did not commit, and has nothing left to undo. */
  ABORT(7),

  /** Several records that are a whole, committed transaction; see {@link BatchLayout}. */
  BATCH(8),

  /** Space that holds nothing. It has a layout of its own, and no code. */
  GAP(0);

  private static final @Nullable FrameType[] BY_CODE = {
    null, SINGLE, RECORD, UPDATE, COMPENSATION, ROLLBACK, COMMIT, ABORT, BATCH
  };

  final int code;

  FrameType(int code) {
    this.code = code;
  }

  static @Nullable FrameType of(int code) {
    return code >= 0 && code < BY_CODE.length ? BY_CODE[code] : null;
  }

  /** Tells whether the frame is a whole, committed transaction. */
  public boolean standsAlone() {
    return this == SINGLE || this == BATCH;
  }

  /** Tells whether the frame holds one or more payloads that the application appended. */
  public boolean isRecord() {
    return standsAlone() || this == RECORD || this == UPDATE;
  }

  /** Tells whether the frame's body starts with an undo-next LSN. */
  public boolean takesBack() {
    return this == COMPENSATION || this == ROLLBACK;
  }

  /** Tells whether the frame commits its transaction. */
  public boolean commits() {
    return standsAlone() || this == COMMIT;
  }

  /** Tells whether the frame is the last of its transaction. */
  public boolean ends() {
    return commits() || this == ABORT;
  }
}
