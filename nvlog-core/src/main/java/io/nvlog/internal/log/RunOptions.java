package io.nvlog.internal.log;

import io.nvlog.FlushPolicy;

/**
 * How a log behaves while it is open.
 *
 * @param readOnly whether it refuses writes
 * @param flushPolicy when records become durable
 * @param fullTimeoutNanos how long a writer waits for room
 * @param flushIntervalNanos the pace of the background flusher
 * @param archiveWatermark the share of the ring at which archiving starts
 * @param retention how much is kept for readers
 */
public record RunOptions(
    boolean readOnly,
    FlushPolicy flushPolicy,
    long fullTimeoutNanos,
    long flushIntervalNanos,
    double archiveWatermark,
    RetentionLimits retention) {}
