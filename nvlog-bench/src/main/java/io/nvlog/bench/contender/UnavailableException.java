package io.nvlog.bench.contender;

import java.io.IOException;

/** A contender cannot run on this machine or in this build, so it is left out of the comparison. */
public final class UnavailableException extends IOException {
  private static final long serialVersionUID = 1;

  /** Takes the reason and, where there is one, the cure. */
  public UnavailableException(String reason) {
    super(reason);
  }
}
