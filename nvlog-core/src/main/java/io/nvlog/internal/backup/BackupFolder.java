package io.nvlog.internal.backup;

import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogLockedException;
import io.nvlog.internal.format.BackupManifest;
import io.nvlog.internal.format.BackupManifest.Part;
import io.nvlog.internal.format.BackupManifest.PointFile;
import io.nvlog.internal.format.BackupPoint;
import io.nvlog.internal.medium.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The files of a backup. Whatever this returns, it has checked against the manifest. */
public final class BackupFolder {
  /** The most bytes in a part. A restore has two parts in memory. */
  static final int MAX_PART_LENGTH = 8 << 20;

  /** The most bytes in one system call, which the JDK copies through a buffer of that size. */
  static final int CALL_LENGTH = 256 << 10;

  private static final String MANIFEST = "backup.manifest";
  private static final Pattern DATA_NAME = Pattern.compile("[0-9a-f]{16}\\.nvpart|\\d+\\.nvpoint");

  private final Disk disk;
  private final Path path;

  /** Looks at a folder, which need not exist. */
  public BackupFolder(Disk disk, Path path) throws IOException {
    this.disk = disk;
    this.path = disk.resolve(path);
    if (disk.exists(this.path)) {
      disk.list(this.path); // a file in its place is refused here, by its name
    }
  }

  /** Returns the folder. */
  public Path path() {
    return path;
  }

  /** Tells whether the folder holds any file of a backup. */
  public boolean hasFiles() throws IOException {
    return disk.exists(manifestFile()) || !dataFiles().isEmpty();
  }

  /** Creates the folder, and keeps any other backup from writing to it. */
  Closeable claim() throws IOException {
    disk.createFolder(path);
    try {
      return disk.claim(path.resolve("backup"), false);
    } catch (LogLockedException e) {
      throw new LogLockedException(path, "another backup is writing to this folder");
    }
  }

  /** Returns the manifest, unless no backup was ever begun here. */
  Optional<BackupManifest> findManifest() throws IOException {
    Path file = manifestFile();
    if (!hasFiles()) {
      return Optional.empty();
    }
    if (!disk.exists(file)) {
      throw new LogDamagedException(file, 0, "the list of the backup's files is missing");
    }
    for (long size = disk.size(file); ; ) {
      byte[] bytes = new byte[Math.toIntExact(size)];
      try {
        read(file, bytes, bytes.length);
        return Optional.of(BackupManifest.decode(file, bytes));
      } catch (LogDamagedException e) {
        // A backup may have replaced it meanwhile, and always with a longer one.
        size = disk.size(file);
        if (size <= bytes.length) {
          throw e;
        }
      }
    }
  }

  /** Returns the manifest of a folder in which a backup has finished. */
  public BackupManifest manifest() throws IOException {
    BackupManifest manifest =
        findManifest()
            .orElseThrow(
                () -> new NoSuchFileException(path.toString(), null, "there is no backup here"));
    if (manifest.points().isEmpty()) {
      throw new LogDamagedException(path, 0, "the first backup into this folder has not finished");
    }
    return manifest;
  }

  /** Throws unless every file that is listed is there, and as long as it should be. */
  void checkComplete(BackupManifest manifest) throws IOException {
    for (Part part : manifest.parts()) {
      checkSize(partFile(part.fromLsn()), part.fromLsn(), part.length());
    }
    for (int i = 0; i < manifest.points().size(); i++) {
      checkSize(pointFile(i), 0, manifest.points().get(i).length());
    }
  }

  /** Reads a part into the start of an array. */
  public void readPart(Part part, byte[] target) throws IOException {
    readChecked(partFile(part.fromLsn()), part.fromLsn(), target, part.length(), part.crc());
  }

  /** Reads a part only so that it is in the page cache. */
  void skimPart(Part part, byte[] scratch) throws IOException {
    try (Disk.Input input = disk.open(partFile(part.fromLsn()))) {
      for (int at = 0; at < part.length(); at += scratch.length) {
        input.read(at, scratch, 0, Math.min(scratch.length, part.length() - at));
      }
    }
  }

  /** Reads a point; the oldest has the index 0. */
  public BackupPoint readPoint(BackupManifest manifest, int index) throws IOException {
    PointFile listed = manifest.points().get(index);
    byte[] bytes = new byte[listed.length()];
    readChecked(pointFile(index), 0, bytes, listed.length(), listed.crc());
    return BackupPoint.decode(pointFile(index), bytes);
  }

  /** Deletes what a backup that failed has left. */
  void deleteUnlisted(BackupManifest manifest) throws IOException {
    Set<Path> unlisted = new HashSet<>(dataFiles());
    manifest.parts().forEach(part -> unlisted.remove(partFile(part.fromLsn())));
    for (int i = 0; i < manifest.points().size(); i++) {
      unlisted.remove(pointFile(i));
    }
    for (Path file : unlisted.stream().sorted().toList()) {
      disk.delete(file);
    }
  }

  /** Replaces the manifest, atomically and durably. */
  void publish(BackupManifest manifest) throws IOException {
    byte[] bytes = manifest.encode();
    disk.publish(manifestFile(), bytes.length, output -> output.write(bytes, bytes.length));
  }

  Path manifestFile() {
    return path.resolve(MANIFEST);
  }

  Path partFile(long fromLsn) {
    return path.resolve(HexFormat.of().toHexDigits(fromLsn) + ".nvpart");
  }

  Path pointFile(int index) {
    return path.resolve((index + 1) + ".nvpoint");
  }

  private List<Path> dataFiles() throws IOException {
    if (!disk.exists(path)) {
      return List.of();
    }
    return disk.list(path).stream()
        .filter(file -> DATA_NAME.matcher(String.valueOf(file.getFileName())).matches())
        .toList();
  }

  private void checkSize(Path file, long lsn, int length) throws IOException {
    if (!disk.exists(file)) {
      throw new LogDamagedException(file, lsn, "this file of the backup is missing");
    }
    long size = disk.size(file);
    if (size != length) {
      throw new LogDamagedException(
          file, lsn, "this file of the backup has " + size + " bytes, and should have " + length);
    }
  }

  private void readChecked(Path file, long lsn, byte[] target, int length, int crc)
      throws IOException {
    checkSize(file, lsn, length);
    read(file, target, length);
    if (BackupManifest.checksum(target, length) != crc) {
      throw new LogDamagedException(file, lsn, "this file of the backup fails its checksum");
    }
  }

  private void read(Path file, byte[] target, int length) throws IOException {
    try (Disk.Input input = disk.open(file)) {
      for (int at = 0; at < length; at += CALL_LENGTH) {
        input.read(at, target, at, Math.min(CALL_LENGTH, length - at));
      }
    }
  }
}
