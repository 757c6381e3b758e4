package io.nvlog.derby.internal.database;

import static java.util.Objects.requireNonNull;

import io.nvlog.LogInfo;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.derby.iapi.services.io.FileUtil;

/**
 * The ring and the files that the drainer writes. Tests put failing and forgetful hardware in its
 * place. An interrupt harms none of it, as the threads of applications do some of the draining.
 */
public class Storage {
  /** What the next database to boot gets. */
  public static volatile Storage current = new Storage();

  /** A log file or the mark, open for writing. */
  public interface Output extends Closeable {
    void write(long position, byte[] bytes, int length) throws IOException;

    void truncate(long length) throws IOException;

    void sync() throws IOException;
  }

  public NvLogBuilder ring(Path ring) {
    return NvLog.builder(ring);
  }

  public LogInfo describeRing(Path ring) throws IOException {
    return NvLog.describe(ring);
  }

  public void deleteRing(Path ring) throws IOException {
    NvLog.delete(ring);
  }

  /** Renames a closed ring, durably. */
  public void moveRing(Path ring, Path target) throws IOException {
    Files.move(ring, target);
    syncFolder(requireNonNull(target.getParent()));
  }

  /** Creates the file if need be, with the permissions that Derby gives its own. */
  public Output open(Path path) throws IOException {
    if (Files.notExists(path)) {
      FileUtil.limitAccessToOwner(Files.createFile(path).toFile());
    }
    var file = new RandomAccessFile(path.toFile(), "rw");
    try {
      return new FileOutput(file, AsynchronousFileChannel.open(path, StandardOpenOption.WRITE));
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  public void syncFolder(Path folder) throws IOException {
    if (File.separatorChar == '\\') {
      return; // Windows cannot open a folder, and journals its entries
    }
    try (var uninterruptible = AsynchronousFileChannel.open(folder)) {
      uninterruptible.force(true);
    }
  }

  /** The channel is for {@code fdatasync}, which spares the mark a write to the disk's journal. */
  private record FileOutput(RandomAccessFile file, AsynchronousFileChannel channel)
      implements Output {
    @Override
    public void write(long position, byte[] bytes, int length) throws IOException {
      file.seek(position);
      file.write(bytes, 0, length);
    }

    @Override
    public void truncate(long length) throws IOException {
      file.setLength(length);
    }

    @Override
    public void sync() throws IOException {
      channel.force(false);
    }

    @Override
    public void close() throws IOException {
      try (channel) {
        file.close();
      }
    }
  }
}
