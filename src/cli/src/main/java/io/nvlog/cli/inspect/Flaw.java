package io.nvlog.cli.inspect;

import java.nio.file.Path;

/**
 * A range of LSNs that has no whole frame.
 *
 * @param offset where the file has, or should have, its start; or {@link Extent#NO_OFFSET}
 */
public record Flaw(Kind kind, long fromLsn, long toLsn, Path file, long offset, String reason) {
  /** Returns the damage that an extent is if its bytes are absent. */
  public static Flaw missing(Extent extent, String reason) {
    return new Flaw(
        Kind.DAMAGED, extent.fromLsn(), extent.toLsn(), extent.file(), extent.offset(), reason);
  }

  /** What a flaw means. */
  public enum Kind {
    /** It had been durable. */
    DAMAGED,

    /** A crash came before it was known to be durable, and recovery drops it. */
    TORN,

    /** A running writer freed or archived it before it was read. */
    OVERTAKEN
  }
}
