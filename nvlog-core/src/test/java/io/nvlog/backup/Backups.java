package io.nvlog.backup;

import static io.nvlog.testing.Logs.numbered;

import io.nvlog.NvLog;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of backups share. */
final class Backups {
  private Backups() {}

  /** Appends numbered records, and returns their LSNs. */
  static List<Long> append(NvLog log, int from, int to, int length) throws IOException {
    List<Long> lsns = new ArrayList<>();
    for (int number = from; number < to; number++) {
      lsns.add(log.append(numbered(number, length)));
    }
    return lsns;
  }

  static List<Integer> numbersFrom(NvLog log, long position) throws IOException {
    List<Integer> numbers = new ArrayList<>();
    log.replay(position, record -> numbers.add(Logs.number(record)));
    return numbers;
  }

  /** Returns every file in and below a folder. */
  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
