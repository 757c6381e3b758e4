package io.nvlog.cli.inspect;

/** Hears how far long work has come. It is called often, so it has to be cheap. */
@FunctionalInterface
public interface Meter {
  /** Hears nothing. */
  Meter SILENT = (_, _, _) -> {};

  /** Says that so many bytes of a task, such as "reading", are done. */
  void advance(String task, long doneBytes, long totalBytes);
}
