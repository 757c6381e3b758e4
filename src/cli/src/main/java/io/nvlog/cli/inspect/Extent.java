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
