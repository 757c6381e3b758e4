package io.nvlog.bench.support;

import picocli.CommandLine.Option;

/** The option that says how much log each contender keeps before it reuses the space. */
public final class RingOption {
  /** By default, several times a last-level cache. */
  @Option(
      names = "--ring-mib",
      paramLabel = "N",
      converter = Positive.class,
      description = "The size of the ring. Default: ${DEFAULT-VALUE}.")
  private int mib = 128;

  /** Returns the size in bytes. */
  public long bytes() {
    return (long) mib << 20;
  }
}
