package io.nvlog.internal.medium;

import java.io.Closeable;
import java.io.IOException;

/** The bytes of a ring's file or device, which its writer may be changing. */
public interface Contents extends Closeable {
  /** Returns the size in bytes. */
  long size();

  /** Copies bytes out. It may race with {@link #close}. */
  void load(long offset, byte[] target, int from, int length) throws IOException;
}
