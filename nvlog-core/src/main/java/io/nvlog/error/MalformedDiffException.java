package io.nvlog.error;

import java.io.IOException;

/** Bytes that were given as a {@link io.nvlog.engine.PageDiff} are not one. */
public final class MalformedDiffException extends IOException {
  private static final long serialVersionUID = 1;

  /** Names the offset in those bytes, and what is wrong there. */
  public MalformedDiffException(int offset, String problem) {
    super("not a page diff: " + problem + " at byte " + offset);
  }
}
