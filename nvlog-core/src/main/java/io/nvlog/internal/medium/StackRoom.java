package io.nvlog.internal.medium;

/**
 * Makes a stack overflow come early. The log runs on its callers' threads, whose stacks may be
 * nearly full. A thread that is about to take a lock, or a duty on which other threads depend,
 * first proves that it has the stack to finish. If not, it overflows while it holds nothing.
 */
public final class StackRoom {
  /** About 10 KiB when compiled, and more when interpreted, as the work after it then is too. */
  private static final int DEPTH = 128;

  private StackRoom() {}

  /** Returns, or throws {@link StackOverflowError}. It takes about half a microsecond. */
  @SuppressWarnings("CheckReturnValue")
  public static void prove() {
    descend(DEPTH, 1, 2, 3, 4, 5, 6);
  }

  /** The arguments are needed after the call, so even a compiled frame has to hold them. */
  private static long descend(int depth, long a, long b, long c, long d, long e, long f) {
    return depth == 0 ? a : (((descend(depth - 1, b, c, d, e, f, a + 1) ^ a) * b ^ c) * d ^ e) * f;
  }
}
