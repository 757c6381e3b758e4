package io.nvlog.bench.support;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A new folder that goes away on close, or when the JVM is told to stop: tmpfs files hold RAM. */
public final class Scratch implements Closeable {
  private final Path path;
  private final Thread onExit = new Thread(this::deleteOnExit, "scratch-cleanup");

  private Scratch(Path path) {
    this.path = path;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /** Creates a folder inside {@code parent}, which must have {@code neededBytes} free. */
  public static Scratch in(Path parent, long neededBytes) throws IOException {
    Path folder = parent.toAbsolutePath().normalize();
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new BenchException(folder + " is not a folder that this user can write to");
    }
    long freeBytes = Files.getFileStore(folder).getUsableSpace();
    if (freeBytes < neededBytes) {
      throw new BenchException(
          "%s has %d MiB free, and this run needs %d MiB; --help shows how to name another folder"
              .formatted(folder, freeBytes >> 20, neededBytes >> 20));
    }
    return new Scratch(Files.createTempDirectory(folder, "nvlog-bench-"));
  }

  /** Returns the folder, as an absolute path. */
  public Path path() {
    return path;
  }

  /** Returns the type of its file system, such as {@code ext4}. */
  public String fileSystem() throws IOException {
    return Files.getFileStore(path).type();
  }

  /** Tells whether the folder is in RAM, where a sync does nothing. */
  public boolean isVolatile() throws IOException {
    String type = fileSystem();
    return type.equals("tmpfs") || type.equals("ramfs");
  }

  @Override
  public void close() throws IOException {
    delete(path);
    Runtime.getRuntime().removeShutdownHook(onExit);
  }

  private void deleteOnExit() {
    try {
      delete(path);
    } catch (IOException e) {
      System.err.println("Could not delete " + path + ": " + e);
    }
  }

  /** One at a time, since folders nest, and their shutdown hooks all run at once. */
  private static synchronized void delete(Path path) throws IOException {
    if (!Files.exists(path)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(path)) {
      for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }
}
