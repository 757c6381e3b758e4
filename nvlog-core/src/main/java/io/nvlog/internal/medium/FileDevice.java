package io.nvlog.internal.medium;

import io.nvlog.Medium;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;

/**
 * Reads through the mapping. Each store is one write call, and each sync one {@code fdatasync}.
 *
 * <p>A store to a mapping dirties its whole folio, which can be megabytes, and a sync then writes
 * all of it. A write call dirties only its blocks, and reports a full disk as an error and not as a
 * signal.
 */
final class FileDevice extends MappedDevice {
  /** Only for {@code force}: unlike a {@link FileChannel}, an interrupt does not close it. */
  private final AsynchronousFileChannel channel;

  FileDevice(MappedFile mapped, Backing backing) throws IOException {
    super(mapped, Medium.FILE, backing);
    channel = AsynchronousFileChannel.open(mapped.path(), StandardOpenOption.WRITE);
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) throws IOException {
    mapped.write(offset, source, from, length);
  }

  @Override
  public void raise(long offset, long value) throws IOException {
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    store(offset, word.putLong(Math.max(value, mapped.word(offset))).array(), 0, Long.BYTES);
  }

  @Override
  public void sync(long offset, long length) throws IOException {
    channel.force(false);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      super.close();
    }
  }
}
