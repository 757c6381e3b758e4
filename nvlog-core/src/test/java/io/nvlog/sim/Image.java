package io.nvlog.sim;

/** A machine's storage as a crash left it. It never changes, so it can be booted many times. */
public final class Image {
  private final Storage storage;

  Image(Storage storage) {
    this.storage = storage;
  }

  /** Starts a new process on a copy of the image. */
  public Machine boot(Machine.Threads threads, long seed) {
    return new Machine(storage.copy(), threads, seed);
  }
}
