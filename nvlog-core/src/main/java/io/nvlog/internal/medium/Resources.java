package io.nvlog.internal.medium;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Things to close together, last first. Not thread-safe. */
public final class Resources implements Closeable {
  private final Deque<Closeable> open = new ArrayDeque<>();

  /** Cleans up after a failure without hiding it. */
  public static void closeAfter(Throwable failure, Closeable resource) {
    try {
      resource.close();
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  /** Builds something that takes over the resources it gathers; a failure closes them. */
  public static <T> T gather(Builder<T> builder) throws IOException {
    Resources resources = new Resources();
    try {
      return builder.build(resources);
    } catch (IOException | RuntimeException | Error e) {
      closeAfter(e, resources);
      throw e;
    }
  }

  /** Adds a resource, and returns it. */
  public <T extends Closeable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public void close() throws IOException {
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (IOException | RuntimeException e) {
        closeAfter(e, this);
        throw e;
      }
    }
  }

  /** Makes something out of several resources. */
  @FunctionalInterface
  public interface Builder<T> {
    /** Makes it, adding each resource as it is opened. */
    T build(Resources resources) throws IOException;
  }
}
