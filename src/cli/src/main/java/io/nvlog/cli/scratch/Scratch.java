package io.nvlog.cli.scratch;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A folder for work under way. It goes when it is closed, or when Ctrl-C or a signal ends the JVM.
 */
public final class Scratch implements Closeable {
  /** The main thread runs on during a shutdown, and may add a file while the folder is emptied. */
  private static final int DELETE_ATTEMPTS = 10;

  private static volatile boolean jvmEnding;

  private final Thread cleaner = new Thread(this::deleteForShutdown, "nvlog-cleaner");
  private @Nullable Path folder;
  private boolean deleted;

  /** Work that may throw. */
  @FunctionalInterface
  public interface Step {
    /** Does it. */
    void run() throws IOException;
  }

  private Scratch() {}

  /** Makes a folder with a new name, that only its owner can enter. */
  public static Scratch in(Path parent, String prefix) throws IOException {
    Scratch scratch = new Scratch();
    Runtime.getRuntime().addShutdownHook(scratch.cleaner);
    try {
      scratch.uninterrupted(() -> scratch.folder = Files.createTempDirectory(parent, prefix));
    } catch (AccessDeniedException e) {
      throw new AccessDeniedException(parent.toString(), null, "no permission to write here");
    }
    return scratch;
  }

  /** Returns the folder. */
  public synchronized Path folder() throws InterruptedIOException {
    if (folder == null || deleted) {
      throw new InterruptedIOException("stopped");
    }
    return folder;
  }

  /** Runs a short step, all of it or none, whenever a signal comes. */
  public synchronized void uninterrupted(Step step) throws IOException {
    if (deleted) {
      throw new InterruptedIOException("stopped");
    }
    step.run();
  }

  /** Tells whether a folder has been taken from under its work. */
  public static boolean isJvmEnding() {
    return jvmEnding;
  }

  private void deleteForShutdown() {
    jvmEnding = true;
    delete();
  }

  private synchronized void delete() {
    deleted = true;
    for (int attempt = 0; attempt < DELETE_ATTEMPTS && folder != null; attempt++) {
      if (deleteTree(folder.toFile())) {
        folder = null;
      }
    }
  }

  private static boolean deleteTree(File file) {
    File[] entries = file.listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      deleteTree(entry);
    }
    return file.delete();
  }

  @Override
  public void close() {
    delete();
    try {
      Runtime.getRuntime().removeShutdownHook(cleaner);
    } catch (IllegalStateException e) {
      // The JVM is ending, and the hook has nothing left to do.
    }
  }
}
