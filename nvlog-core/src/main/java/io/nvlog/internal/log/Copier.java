package io.nvlog.internal.log;

import io.nvlog.PayloadWriter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Moves one kind of payload into a log buffer. The kinds share one append path this way, and the
 * payload needs no wrapper. The copy comes before the reservation, so if it throws, nothing is
 * stuck.
 *
 * @param <T> the kind
 */
@FunctionalInterface
public interface Copier<T> {
  /** Copies from an array. */
  Copier<byte[]> ARRAY = System::arraycopy;

  /** Copies from a buffer, by index. */
  Copier<ByteBuffer> BUFFER = ByteBuffer::get;

  /** Copies from a segment. */
  Copier<MemorySegment> SEGMENT =
      (source, from, target, at, length) ->
          MemorySegment.copy(source, ValueLayout.JAVA_BYTE, from, target, at, length);

  /** Lets the caller serialize in place. */
  Copier<PayloadWriter> WRITER =
      (writer, from, target, at, length) -> {
        Arrays.fill(target, at, at + length, (byte) 0);
        ByteBuffer payload = ByteBuffer.wrap(target, at, length).slice();
        try {
          writer.write(payload);
        } finally {
          payload.limit(0); // a put through a buffer that was kept throws
        }
      };

  /** Copies {@code length} bytes. */
  void copy(T source, int from, byte[] target, int at, int length) throws IOException;
}
