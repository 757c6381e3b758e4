package io.nvlog.internal.store;

import io.nvlog.Medium;
import io.nvlog.OpenMode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What to open, and how.
 *
 * @param file the ring
 * @param mode whether it must exist
 * @param capacity the size of a new ring, or 0 for the default
 * @param medium the medium asked for
 * @param writeLatencyNanos the delay of an emulated fence
 * @param archive the archive's folder, if one was named
 * @param keepArchive whether to keep old segments, if that was said
 */
public record OpenOptions(
    Path file,
    OpenMode mode,
    long capacity,
    Medium medium,
    long writeLatencyNanos,
    @Nullable Path archive,
    @Nullable Boolean keepArchive) {

  /** Tells whether no file may change. */
  public boolean readOnly() {
    return mode == OpenMode.READ_ONLY;
  }
}
