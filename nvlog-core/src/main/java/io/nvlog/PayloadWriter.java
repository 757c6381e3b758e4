package io.nvlog;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Serializes a payload straight into the transaction's log buffer. */
@FunctionalInterface
public interface PayloadWriter {
  /**
   * Fills the payload. If this throws, nothing is written and the exception reaches the caller.
   *
   * @param payload zeroed, big-endian and of the length asked for, all of which is logged. The
   *     memory is reused: keep neither the buffer nor a view of it past this call
   */
  void write(ByteBuffer payload) throws IOException;
}
