package io.nvlog.derby;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** What tests do to whole folders. */
final class Folders {
  private Folders() {}

  /** Returns the folder and all that is in it, parents first. */
  static List<Path> walk(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.toList();
    }
  }

  /** Leaves lock files out: closing one would drop this process's lock on it. */
  static boolean isData(Path path) {
    return Files.isRegularFile(path) && !path.toString().matches(".*\\.(lck|lock)");
  }

  static List<Path> dataFiles(Path folder) throws IOException {
    return walk(folder).stream().filter(Folders::isData).toList();
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path file : dataFiles(from)) {
      Path copy = to.resolve(from.relativize(file).toString());
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
  }

  /** The entries' names start with the folder's own. */
  static void zip(Path folder, Path archive) throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      zip.setLevel(Deflater.BEST_COMPRESSION);
      for (Path path : walk(folder)) {
        String name = folder.getParent().relativize(path).toString();
        name = name.replace(File.separatorChar, '/');
        if (Files.isDirectory(path)) {
          zip.putNextEntry(new ZipEntry(name + "/"));
        } else if (isData(path)) {
          zip.putNextEntry(new ZipEntry(name));
          Files.copy(path, zip);
        }
      }
    }
  }

  static void unzip(Path archive, Path target) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(archive)) {
      copy(zip.getPath(""), target);
    }
  }

  static void delete(Path folder) throws IOException {
    for (Path path : walk(folder).reversed()) {
      Files.delete(path);
    }
  }

  static Map<Path, Long> checksums(Path folder) throws IOException {
    Map<Path, Long> checksums = new TreeMap<>();
    for (Path file : dataFiles(folder)) {
      checksums.put(file, checksum(file));
    }
    return checksums;
  }

  static long checksum(Path file) throws IOException {
    var crc = new CRC32C();
    crc.update(Files.readAllBytes(file));
    return crc.getValue();
  }
}
