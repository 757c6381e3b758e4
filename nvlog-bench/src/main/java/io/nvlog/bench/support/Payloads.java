package io.nvlog.bench.support;

import java.util.SplittableRandom;

/** Makes the bytes that benchmarks write. */
public final class Payloads {
  private Payloads() {}

  /** Returns bytes that do not compress, and are the same in every run. */
  public static byte[] of(int length) {
    var payload = new byte[length];
    new SplittableRandom(length).nextBytes(payload);
    return payload;
  }
}
