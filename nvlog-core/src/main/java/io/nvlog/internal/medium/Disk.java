package io.nvlog.internal.medium;

import static java.util.Objects.requireNonNull;

import io.nvlog.Medium;
import io.nvlog.error.LogLockedException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The file system. No operation is broken off by an interrupt. */
public interface Disk {
  /** Ends the name of a file that {@link #publish} has not finished. */
  String PARTIAL_SUFFIX = ".partial";

  /**
   * Returns a number for this boot of the operating system, or 0 if it offers none. A failure to
   * read it must throw: recovery would take 0 for a machine crash, and drop the commits after a
   * hole.
   */
  long bootId() throws IOException;

  /** Returns the mount that a file is on, if the operating system tells one from the next. */
  Optional<MountId> mountOf(Path file);

  /**
   * Tells whether a file may lack what was only in the page cache of a mount of this boot: the
   * mount has ended, or the file is in a snapshot of its disk. What cannot be seen counts as no.
   */
  boolean isCutOffFrom(MountId mount, Path file) throws IOException;

  /** Tells whether anything has this path. */
  boolean exists(Path path);

  /** Tells whether the path is a device, which is formatted in place and not created. */
  boolean isDevice(Path path) throws IOException;

  /** Returns the size of a file in bytes. */
  long size(Path file) throws IOException;

  /** Returns the files in a folder. */
  List<Path> list(Path folder) throws IOException;

  /** Tells whether two paths lead to one file or folder. One that is missing is like no other. */
  boolean isSame(Path first, Path second) throws IOException;

  /** Returns this disk with other permissions for what it creates. The default is owner-only. */
  Disk permitting(Set<PosixFilePermission> permissions);

  /**
   * Returns this disk, but what it creates gets the owner, group and mode that a file has now, as
   * far as this process may give them.
   */
  Disk like(Path file) throws IOException;

  /** As {@link #like}, but a creation fails if this process may not give them all. */
  Disk exactlyLike(Path file) throws IOException;

  /** Creates a folder and its parents, durably, unless they exist. */
  void createFolder(Path folder) throws IOException;

  /** Creates an empty file, in place of any that is there. */
  Output create(Path file, long expectedSize) throws IOException;

  /** Opens a file for reading. */
  Input open(Path file) throws IOException;

  /** As {@link #open}, for a file that never changes, and is read in small pieces all over. */
  default Input openMapped(Path file) throws IOException {
    return open(file);
  }

  /** Renames a file atomically, replacing the target. */
  void rename(Path source, Path target) throws IOException;

  /** Deletes a file or an empty folder, if it exists. */
  void delete(Path path) throws IOException;

  /** Makes the creations, renames and deletions in a folder durable. */
  void syncFolder(Path folder) throws IOException;

  /** Follows symbolic links, as far as the path exists, and makes it absolute. */
  Path resolve(Path path) throws IOException;

  /**
   * Claims a resolved ring path, which need not exist yet.
   *
   * @throws LogLockedException if another claim excludes this one
   */
  Claim claim(Path ring, boolean readOnly) throws IOException;

  /** Maps a whole ring file or device. */
  Device map(Path ring, Mapping mapping) throws IOException;

  /** Opens a ring for a few reads, with no claim. */
  default Contents peek(Path ring) throws IOException {
    return map(ring, new Mapping(Medium.AUTO, true, 0));
  }

  /** Maps a ring that another process may be writing, with no claim. */
  Observed observe(Path ring) throws IOException;

  /** Writes a file so that a crash leaves either all of it or what was there before. */
  default void publish(Path file, long size, Content content) throws IOException {
    Path partial = file.resolveSibling(file.getFileName() + PARTIAL_SUFFIX);
    try {
      try (Output output = create(partial, size)) {
        content.writeTo(output);
        output.sync();
      }
      rename(partial, file);
    } catch (IOException | RuntimeException e) {
      // What is left of it may be what fills the disk.
      Resources.closeAfter(e, () -> delete(partial));
      throw e;
    }
    syncFolder(requireNonNull(file.getParent()));
  }

  /** How to map a ring. */
  record Mapping(Medium medium, boolean readOnly, long writeLatencyNanos) {}

  /** The right to use a ring. */
  interface Claim extends Closeable {
    /** Extends the claim to the ring itself, once that exists and is mapped. */
    void lockRing() throws IOException;

    /**
     * Marks a locked ring as this writer's, whatever becomes of the lock, and starts to watch its
     * path. Close the result before the ring's mappings.
     *
     * @throws LogLockedException if another writer has come since {@link #lockRing}
     */
    default Closeable sign() throws IOException {
      return () -> {};
    }

    /** Sets what a background job calls, once, when there is a {@link #loss}. */
    default void onLoss(Consumer<IOException> action) {}

    /** Returns why the path no longer leads to the file as it was signed, if that is so. */
    default Optional<IOException> loss() {
      return Optional.empty();
    }

    /** Throws, with the reason, if no file could be put in place of the claimed one. */
    default void requireReplaceable() throws IOException {}
  }

  /** A new file, written from start to end. */
  interface Output extends Closeable {
    /** Appends the first {@code length} bytes. */
    void write(byte[] source, int length) throws IOException;

    /** Puts what was written on stable storage. */
    void sync() throws IOException;
  }

  /** A file being read by one thread. */
  interface Input extends Closeable {
    /** Reads exactly {@code length} bytes, or throws {@link EOFException}. */
    void read(long offset, byte[] target, int from, int length) throws IOException;
  }

  /** The bytes of a file to publish. */
  @FunctionalInterface
  interface Content {
    /** Writes them all. */
    void writeTo(Output output) throws IOException;
  }
}
