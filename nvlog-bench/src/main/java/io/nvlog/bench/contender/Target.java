package io.nvlog.bench.contender;

import java.io.Closeable;
import java.io.IOException;

/** An open log under measurement. It reuses its space, so it can be written to for ever. */
public interface Target extends Closeable {
  /** Returns the writer for one of {@code threads} threads, which appends this payload. */
  Writer writer(int thread, int threads, byte[] payload) throws IOException;

  /** Brings the log to where it reuses its space, if it is new and that makes a difference. */
  default void lap() throws IOException {}

  /** Returns how many bytes of log it has written, with headers, or 0 if it does not say. */
  default long writtenBytes() {
    return 0;
  }

  /** One thread's way into the log. */
  @FunctionalInterface
  interface Writer {
    /**
     * Commits the payload, as many times over as the {@link Config} has records. Once that is
     * durable it returns a position, or where the log has none, a count.
     */
    long append() throws IOException;
  }
}
