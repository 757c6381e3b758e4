package io.nvlog.cli;

/** The exit codes, which scripts rely on. */
final class Exit {
  static final int OK = 0;
  static final int DAMAGED = 1;
  static final int USAGE = 2;
  static final int FAILED = 3;

  /** What a shell shows for a program that SIGPIPE ended. */
  static final int CLOSED_PIPE = 141;

  private Exit() {}
}
