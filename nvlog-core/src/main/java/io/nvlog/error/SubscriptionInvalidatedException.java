package io.nvlog.error;

import java.nio.file.Path;

/**
 * A subscription fell too far behind, and the log has let go of commits that it had not
 * acknowledged. It stays that way until it is dropped.
 */
public final class SubscriptionInvalidatedException extends NvLogException {
  private static final long serialVersionUID = 1;

  /** Names the file, the subscription, its position, and the oldest position that is left. */
  public SubscriptionInvalidatedException(Path file, String name, long position, long firstLsn) {
    super(
        file,
        ("the subscription \"%s\" fell too far behind and was invalidated: it is at LSN %d, and"
                + " the log now starts at LSN %d; drop it, and subscribe again")
            .formatted(name, position, firstLsn),
        null);
  }
}
