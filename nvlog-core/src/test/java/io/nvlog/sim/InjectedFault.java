package io.nvlog.sim;

import java.io.IOException;
import java.nio.file.Path;

/** The error of a step that a {@link Hook} made fail. */
public final class InjectedFault extends IOException {
  private static final long serialVersionUID = 1;

  InjectedFault(Step.Kind kind, Path path) {
    super(path + ": simulated failure of " + kind);
  }
}
