package io.nvlog.bench.contender;

import java.io.Closeable;
import java.io.IOException;

/** An open log under measurement. It reuses its space, so it can be written to for ever. */
public interface Target extends Closeable {
  /** Returns the writer for one of {@code threads} threads, which appends this payload. */
  Writer writer(int thread, int threads, byte[] payload);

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
