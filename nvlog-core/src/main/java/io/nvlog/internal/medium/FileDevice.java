package io.nvlog.internal.medium;

import io.nvlog.Medium;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Reads through the mapping, and writes with system calls.
 *
 * <p>A store to a mapping dirties its whole folio, which can be megabytes, and a sync then writes
 * all of it. A write call dirties only its blocks, and reports a full disk as an error and not as a
 * signal. Adjacent stores gather in a buffer, so that a group of commits is one write and one sync.
 */
final class FileDevice extends MappedDevice {
  private static final int BUFFER_LENGTH = 256 << 10;

  /** Only for {@code force}: unlike a {@link FileChannel}, an interrupt does not close it. */
  private final AsynchronousFileChannel channel;

  private final byte[] buffer = new byte[BUFFER_LENGTH];
  private long bufferOffset;
  private int bufferLength;
  private @Nullable IOException writeFailure;

  FileDevice(MappedFile mapped, Backing backing) throws IOException {
    super(mapped, Medium.FILE, backing);
    channel = AsynchronousFileChannel.open(mapped.path(), StandardOpenOption.WRITE);
  }

  @Override
  public synchronized void store(long offset, byte[] source, int from, int length)
      throws IOException {
    for (int done = 0; done < length; ) {
      if (offset + done != bufferOffset + bufferLength || bufferLength == BUFFER_LENGTH) {
        writeBuffer();
        bufferOffset = offset + done;
      }
      int part = Math.min(length - done, BUFFER_LENGTH - bufferLength);
      System.arraycopy(source, from + done, buffer, bufferLength, part);
      bufferLength += part;
      done += part;
    }
  }

  @Override
  public synchronized void raise(long offset, long value) throws IOException {
    writeBuffer();
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    store(offset, word.putLong(Math.max(value, mapped.word(offset))).array(), 0, Long.BYTES);
  }

  @Override
  void writeBack(long offset, long length) throws IOException {
    writeBuffer();
    channel.force(false);
  }

  @Override
  public void load(long offset, byte[] target, int from, int length) throws IOException {
    synchronized (this) {
      if (offset < bufferOffset + bufferLength && bufferOffset < offset + length) {
        writeBuffer();
      }
    }
    super.load(offset, target, from, length);
  }

  /** The buffer holds several threads' stores, so its failure has to reach every later sync. */
  private synchronized void writeBuffer() throws IOException {
    try {
      if (writeFailure == null && bufferLength > 0) {
        mapped.file().seek(bufferOffset);
        mapped.file().write(buffer, 0, bufferLength);
        bufferOffset += bufferLength;
        bufferLength = 0;
      }
    } catch (IOException e) {
      writeFailure = e;
    }
    if (writeFailure != null) {
      throw new IOException("write failed: " + writeFailure.getMessage(), writeFailure);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (channel) {
      super.close();
    }
  }
}
