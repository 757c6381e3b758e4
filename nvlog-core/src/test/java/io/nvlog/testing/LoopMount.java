package io.nvlog.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/**
 * A real file system in an image file, whose power a test can cut. It touches no mount but its own.
 *
 * <p>A cut shuts the file system down without flushing its journal or its page cache. From then on
 * every call to it fails, and what had not reached the image is gone at the next mount. The boot id
 * stays the same.
 */
public final class LoopMount implements Closeable {
  /** The size of the image, which is sparse. XFS takes no less than 300 MiB. */
  public static final long SIZE = 320L << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Path image;
  private final Path root;

  /** The file systems that can be made. */
  public enum Type {
    EXT4,
    XFS
  }

  private LoopMount(Path image, Path root) {
    this.image = image;
    this.root = root;
  }

  /** Makes and mounts one in a new folder below this one, or skips the test with the reason. */
  public static LoopMount create(Path folder, Type type) throws IOException {
    String name = type.name().toLowerCase(Locale.ROOT);
    Path home = Files.createTempDirectory(folder, name).toRealPath();
    var disk = new LoopMount(home.resolve("image"), Files.createDirectory(home.resolve("mount")));
    try (var file = new RandomAccessFile(disk.image.toFile(), "rw")) {
      file.setLength(SIZE);
    }
    try {
      run("xfs_io", "-V");
      if (type == Type.EXT4) {
        // Small file systems get blocks of 1 KiB by default, which no real disk has.
        run("mkfs.ext4", "-q", "-b", "4096", "-m", "0", disk.image.toString());
      } else {
        run("mkfs.xfs", "-q", disk.image.toString());
      }
      disk.mount();
    } catch (IOException e) {
      abort("needs root, loop devices, e2fsprogs and xfsprogs: " + e.getMessage());
    }
    return disk;
  }

  /** Returns the mount point. While nothing is mounted, it is an empty folder. */
  public Path root() {
    return root;
  }

  /** Cuts the power. Close every file on it, or end its process, and then {@link #remount}. */
  public void cutPower() throws IOException {
    if (!isMounted()) {
      throw new IllegalStateException(root + " is not mounted");
    }
    run("xfs_io", "-x", "-c", "shutdown", root.toString());
  }

  /** Unmounts it and mounts it again, which replays its journal and empties its page cache. */
  public void remount() throws IOException {
    unmount();
    mount();
  }

  /** Mounts it, once nothing is left of the last mount. */
  public void mount() throws IOException {
    // A mount namespace that was made meanwhile keeps the old mount, and its cache, alive.
    long start = System.nanoTime();
    while (!run("losetup", "--associated", image.toString()).isEmpty()) {
      pause(start, new IOException(image + " is still in use"));
    }
    run("mount", "-o", "loop", image.toString(), root.toString());
  }

  /** Unmounts it, once the last file on it is closed. */
  public void unmount() throws IOException {
    long start = System.nanoTime();
    while (isMounted()) {
      try {
        run("umount", root.toString());
      } catch (IOException e) {
        pause(start, e);
      }
    }
  }

  /** Takes it away under files that are still open. Close those before the next {@link #mount}. */
  public void detach() throws IOException {
    if (isMounted()) {
      run("umount", "--lazy", root.toString());
    }
  }

  @Override
  public void close() throws IOException {
    detach();
    Files.deleteIfExists(image);
  }

  /** Asks the mount table, because a file system that is shut down answers nothing. */
  private boolean isMounted() throws IOException {
    String point = " " + root.toString().replace("\\", "\\134").replace(" ", "\\040") + " ";
    return new String(Files.readAllBytes(Path.of("/proc/self/mounts")), UTF_8).contains(point);
  }

  private static void pause(long startNanos, IOException failure) throws IOException {
    if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
      throw failure;
    }
    LockSupport.parkNanos(20_000_000);
  }

  /** Runs a command, and returns what it printed. A failure throws, with that text. */
  public static String run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (var output = process.getInputStream()) {
      String text = new String(output.readAllBytes(), UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(List.of(command) + " failed: " + text);
      }
      return text;
    }
  }
}
