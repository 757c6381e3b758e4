package io.nvlog.cli.inspect;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A range of LSNs that lies in one piece in one file, or should.
 *
 * @param offset where the file has {@code fromLsn}, or {@link #NO_OFFSET}
 * @param absence why its bytes are not there, or null if they are
 */
public record Extent(Path file, long fromLsn, long toLsn, long offset, @Nullable String absence) {
  /** The offset of what is in no file. */
  public static final long NO_OFFSET = -1;

  private static final String SKIPPED = "a restore skipped it";

  /** Returns the extent of LSNs that a log jumps over, so that no file should have them. */
  static Extent skipped(Path file, long fromLsn, long toLsn) {
    return absent(file, fromLsn, toLsn, SKIPPED);
  }

  /** Tells whether the log jumps over these LSNs, so that their absence is no damage. */
  public boolean isSkipped() {
    return SKIPPED.equals(absence);
  }

  static Extent absent(Path file, long fromLsn, long toLsn, String reason) {
    return new Extent(file, fromLsn, toLsn, NO_OFFSET, reason);
  }

  long offsetOf(long lsn) {
    return offset == NO_OFFSET ? NO_OFFSET : offset + lsn - fromLsn;
  }

  Extent slice(long from, long to) {
    return new Extent(file, from, to, offsetOf(from), absence);
  }
}
