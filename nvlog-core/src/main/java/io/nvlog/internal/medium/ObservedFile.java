package io.nvlog.internal.medium;

import io.nvlog.error.MediumUnavailableException;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** See {@link Observed}. Linux ignores an msync of a read-only mapping, so this has a channel. */
final class ObservedFile implements Observed {
  private final MappedDevice device;
  private final AsynchronousFileChannel channel;

  ObservedFile(MappedDevice device) throws IOException {
    this.device = device;
    this.channel = AsynchronousFileChannel.open(device.mapped.path(), StandardOpenOption.READ);
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public void sync() throws IOException {
    channel.force(false);
  }

  @Override
  public void flush(long offset, long length) throws IOException {
    Optional<String> problem = Pmem.problem();
    if (problem.isPresent()) {
      throw new MediumUnavailableException(device.mapped.path(), problem.get(), null);
    }
    Pmem.flush(device.mapped.segment().asSlice(offset, length));
    Pmem.drain();
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      device.close();
    }
  }
}
