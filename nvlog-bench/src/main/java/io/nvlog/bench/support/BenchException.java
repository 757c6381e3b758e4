package io.nvlog.bench.support;

/** A failure whose message is all that the user needs, so it is shown without a stack trace. */
public final class BenchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes a message that names the cause and, where there is one, the cure. */
  public BenchException(String message) {
    super(message);
  }
}
