package io.nvlog;

import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** What {@link NvLogBuilder#open()} does about a log that exists, or does not. */
public enum OpenMode {
  /** Opens the log, creating it first if there is none. */
  CREATE_OR_OPEN,

  /** Creates the log, or throws {@link FileAlreadyExistsException}. */
  CREATE_ONLY,

  /** Opens the log, or throws {@link NoSuchFileException}. */
  OPEN_ONLY,

  /**
   * Shows what recovery would keep, and changes no file. Readers exclude a writer, but not each
   * other. Methods that write throw {@link IllegalStateException}.
   */
  READ_ONLY
}
