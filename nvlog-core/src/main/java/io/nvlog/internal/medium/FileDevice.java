package io.nvlog.internal.medium;

import io.nvlog.Durability;
import io.nvlog.Medium;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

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

  private volatile @Nullable Durability durability;

  /** It writes and syncs as on a disk, whatever holds the file. */
  FileDevice(MappedFile mapped) throws IOException {
    super(mapped, Medium.FILE, Backing.DISK);
    channel = AsynchronousFileChannel.open(mapped.path(), StandardOpenOption.WRITE);
  }

  @Override
  public Durability durability() {
    Durability known = durability;
    if (known == null) {
      Backing backing = Mounts.backingOf(mapped.path());
      boolean onDisk =
          backing == Backing.OVERLAY ? mapped.writesReachADisk() : backing == Backing.DISK;
      known = onDisk ? Durability.POWER_LOSS : Durability.PROCESS_CRASH;
      durability = known;
    }
    return known;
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
