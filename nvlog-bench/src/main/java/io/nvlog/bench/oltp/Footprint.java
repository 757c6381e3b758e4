package io.nvlog.bench.oltp;

/**
 * The bytes that a configuration needs of each kind of storage: the tables as loaded, as much DRAM
 * to cache them, the most that its log files took, and its ring.
 */
public record Footprint(long dram, long nvram, long disk) {}
