package io.nvlog.internal.medium;

/**
 * A few words of a mapped file that live in the page cache. They outlive the process, and nothing
 * makes them stable.
 */
@FunctionalInterface
public interface Notes {
  /**
   * Stores an aligned little-endian word, after this thread's earlier stores. It may race with
   * {@link Device#close}.
   */
  void put(int at, long value);
}
