package io.nvlog.derby.internal.drain;

import io.nvlog.derby.internal.database.Storage;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Derby's folder of log files.
 *
 * @param syncs false under {@code derby.system.durability=test}
 */
public record LogFolder(Path path, Storage storage, boolean syncs) {
  private static final Pattern LOG_FILE = Pattern.compile("log(\\d{1,10})\\.dat");

  public Path logFile(long number) {
    return path.resolve("log" + number + ".dat");
  }

  public NavigableSet<Long> logFileNumbers() throws IOException {
    NavigableSet<Long> numbers = new TreeSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        Matcher name = LOG_FILE.matcher(file.getFileName().toString());
        if (name.matches()) {
          numbers.add(Long.parseLong(name.group(1)));
        }
      }
    }
    return numbers;
  }

  public void sync(Storage.Output file) throws IOException {
    if (syncs) {
      file.sync();
    }
  }

  public void syncEntries() throws IOException {
    if (syncs) {
      storage.syncFolder(path);
    }
  }
}
