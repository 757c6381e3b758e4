package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The names and contents of the files below a folder. */
public record Snapshot(Path folder, Map<Path, ByteBuffer> contents) {
  public static Snapshot of(Path folder) throws IOException {
    Map<Path, ByteBuffer> contents = new TreeMap<>();
    for (Path file : files(folder)) {
      contents.put(file, ByteBuffer.wrap(Files.readAllBytes(file)));
    }
    return new Snapshot(folder, contents);
  }

  public void assertUnchanged() throws IOException {
    assertThat(of(folder).contents).as("the files in " + folder).isEqualTo(contents);
  }

  /** Brings the contents back, and deletes the files that are new. */
  public void restore() throws IOException {
    for (Path file : files(folder)) {
      if (!contents.containsKey(file)) {
        Files.delete(file);
      }
    }
    for (var file : contents.entrySet()) {
      // Not truncated first, since ext4 answers that with a sync.
      try (var channel =
          Files.newByteChannel(
              file.getKey(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        channel.write(file.getValue().duplicate());
        channel.truncate(file.getValue().limit());
      }
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
