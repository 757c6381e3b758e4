package io.nvlog.derby;

import io.nvlog.NvLogBuilder;
import io.nvlog.derby.internal.database.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies a database's folder, with its ring inside, at each step of what this thread does to it.
 * Each copy is what a kill at that step would have left. A step is a change to the log, the ring or
 * {@code service.properties}, seen whenever Derby or nvlog turns to a file.
 */
final class CrashImages implements AutoCloseable {
  private static final String DIRECTORY_FACTORY = "derby.subSubProtocol.directory";
  private static volatile CrashImages recording;

  private final Thread owner = Thread.currentThread();
  private final Path folder;
  private final Path target;
  private final List<Path> images = new ArrayList<>();
  private Map<Path, Long> lastState = Map.of();

  /** Starts to record. It sees only a database that boots afterwards. */
  CrashImages(Database database, String name) {
    folder = database.folder();
    target = folder.resolveSibling(name);
    recording = this;
    System.setProperty(DIRECTORY_FACTORY, WatchedDirectory.class.getName());
    Storage.current = new NvlogFiles();
  }

  /** Returns the copies so far, oldest first. */
  List<Path> images() {
    return List.copyOf(images);
  }

  @Override
  public void close() {
    recording = null;
    System.clearProperty(DIRECTORY_FACTORY);
    Storage.current = new Storage();
  }

  static void step() {
    CrashImages current = recording;
    if (current != null && current.owner == Thread.currentThread()) {
      try {
        current.copyIfChanged();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void copyIfChanged() throws IOException {
    Map<Path, Long> state = new HashMap<>();
    for (Path file : Folders.dataFiles(folder.resolve("log"))) {
      // Derby logs each container that it encrypts; a few of those steps stand for all.
      state.put(file, file.toString().endsWith(".dat") ? 0 : Folders.checksum(file));
    }
    try (var files = Files.list(folder)) {
      for (Path file : files.filter(Folders::isData).toList()) {
        state.put(file, Folders.checksum(file));
      }
    }
    state.put(folder, folder.resolve("seg0").toFile().list().length / 32L);
    if (!state.equals(lastState)) {
      lastState = state;
      images.add(target.resolve("step" + images.size()));
      Folders.copy(folder, images.getLast());
    }
  }

  private static final class NvlogFiles extends WatchedStorage {
    @Override
    void before(Operation operation, Path file) {
      step();
    }

    @Override
    public NvLogBuilder ring(Path ring) {
      step();
      return super.ring(ring);
    }
  }
}
