package io.nvlog.crash;

/** What a caller knows of one record, commit or compensation that it has asked the log to write. */
final class Write {
  static final long UNKNOWN = Long.MAX_VALUE;

  /** Its LSN is in this range, which narrows to a point when the log tells. */
  long lowLsn;

  long highLsn = UNKNOWN;

  /** When its call began and returned, by the ledger's clock. */
  final long began;

  long returned = UNKNOWN;
  State state = State.UNPROMISED;

  enum State {
    /** A crash may take it or leave it. */
    UNPROMISED,

    /** Acknowledged by a medium that survives only a process crash. */
    CACHED,

    /** It has to survive anything. */
    STABLE,

    /** The log refused it or a recovery dropped it, so it must never appear. */
    LOST,

    /** Its call never returned, and a checkpoint has hidden whether it was written. */
    HIDDEN
  }

  Write(long lowLsn, long began) {
    this.lowLsn = lowLsn;
    this.began = began;
  }

  static Write copyOf(Write other) {
    if (other == null) {
      return null;
    }
    Write copy = new Write(other.lowLsn, other.began);
    copy.highLsn = other.highLsn;
    copy.returned = other.returned;
    copy.state = other.state;
    return copy;
  }

  /** Tells whether it was asked for, and is not known to be lost. */
  static boolean mayExist(Write write) {
    return write != null && write.state != State.LOST;
  }

  /** Notes that the log has shown it at an LSN. */
  void foundAt(long lsn) {
    if (state == State.LOST) {
      throw new AssertionError("promise 3: " + this + " has come back at LSN " + lsn);
    }
    if (lsn < lowLsn || lsn > highLsn) {
      throw new AssertionError("promise 3: " + this + " has moved to LSN " + lsn);
    }
    lowLsn = lsn;
    highLsn = lsn;
  }

  void promise(State promised) {
    if (state == State.UNPROMISED || state == State.CACHED) {
      state = promised;
    }
  }

  boolean isPromised() {
    return state == State.CACHED || state == State.STABLE;
  }

  /** Tells whether it has, or had, a place in the log from one LSN up to another. */
  boolean liesIn(long fromLsn, long toLsn) {
    return state != State.LOST && state != State.HIDDEN && lowLsn >= fromLsn && highLsn < toLsn;
  }

  @Override
  public String toString() {
    String place = lowLsn == highLsn ? "at LSN " : "at or after LSN ";
    return "the " + state + " write " + place + lowLsn;
  }
}
