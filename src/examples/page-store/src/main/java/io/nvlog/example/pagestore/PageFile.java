package io.nvlog.example.pagestore;

import java.io.IOException;

/** Where a {@link PageStore} keeps its pages. A page write must land whole or not at all. */
public interface PageFile {
  /** The bytes of a page. */
  int PAGE_LENGTH = 4096;

  /** Reads a page, which is all zeros if it was never written. */
  byte[] read(long pageId) throws IOException;

  /** Writes a page. It may be lost until the next {@link #sync}. */
  void write(long pageId, byte[] page) throws IOException;

  /** Puts every page written so far on stable storage. */
  void sync() throws IOException;
}
