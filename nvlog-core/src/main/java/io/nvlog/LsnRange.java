package io.nvlog;

/**
 * A stretch of the log.
 *
 * @param fromLsn where it starts
 * @param toLsn the first LSN after it
 */
public record LsnRange(long fromLsn, long toLsn) {}
