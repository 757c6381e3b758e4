package io.nvlog.sim;

import java.nio.file.Path;
import java.util.List;

/**
 * Something that the log is about to do to storage.
 *
 * @param kind what it is
 * @param file the file or folder
 * @param offset where in a ring file it stores or syncs, and otherwise 0
 */
public record Step(Kind kind, Path file, long offset) {
  private static final String PRODUCTION = "io.nvlog.internal.";

  /** The operations of a device, and then those of the file system. */
  public enum Kind {
    STORE,

    /** The rest of a store, of which a part is in the cache. */
    MID_STORE,

    /** Raising the limit word. */
    RAISE,

    /** Only on the media where a fence does something. */
    FENCE,

    /** Only on the media where a sync does something. */
    SYNC,

    /** The system call that a store on {@code FILE} is. */
    WRITE_CALL,

    CREATE,
    WRITE,
    SYNC_FILE,
    RENAME,
    DELETE,
    SYNC_FOLDER;

    /** Tells whether the operation can report an error. */
    public boolean canFail() {
      return compareTo(SYNC) >= 0;
    }
  }

  /**
   * Returns the production code that takes this step, innermost first. It is slow, and works only
   * inside {@link Hook#before}.
   */
  public List<StackWalker.StackFrame> callers() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .dropWhile(frame -> !frame.getClassName().startsWith(PRODUCTION))
                    .takeWhile(frame -> frame.getClassName().startsWith(PRODUCTION))
                    .toList());
  }

  /** Tells whether a method, named as in {@code "Seal.run"}, is among the {@link #callers}. */
  public boolean isInside(String method) {
    return callers().stream()
        .anyMatch(
            frame -> (frame.getClassName() + "." + frame.getMethodName()).endsWith("." + method));
  }
}
