package io.nvlog.internal.log;

/**
 * How much a log keeps for its readers. {@link Long#MAX_VALUE} is no limit.
 *
 * @param subscriptionLag the bytes that a subscription may be behind and still hold the log
 * @param archiveBytes the size to which a kept archive is trimmed
 * @param archiveMillis the age at which a segment of a kept archive may go
 */
public record RetentionLimits(long subscriptionLag, long archiveBytes, long archiveMillis) {
  /** Tells whether a kept archive is trimmed at all. */
  boolean trimsArchive() {
    return archiveBytes != Long.MAX_VALUE || archiveMillis != Long.MAX_VALUE;
  }
}
