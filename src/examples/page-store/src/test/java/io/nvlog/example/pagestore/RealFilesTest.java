package io.nvlog.example.pagestore;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.Transaction;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealFilesTest {
  @TempDir Path folder;

  @Test
  void aKillLosesNoCommitAndLeavesNoHalfTransaction() throws Exception {
    long acknowledged = 0;
    for (int killAfter : new int[] {23, 41, 1}) {
      List<String> lines = runAndKill(killAfter);
      List<Long> counters = numbers(lines, "page ");
      assertThat(counters).hasSize(8).containsOnly(counters.getFirst());
      assertThat(counters.getFirst()).isBetween(acknowledged, acknowledged + 1);
      assertThat(numbers(lines, "committed ")).hasSizeGreaterThanOrEqualTo(killAfter);
      acknowledged = numbers(lines, "committed ").getLast();
    }
  }

  @Test
  void aTornWriteLeavesTheSyncedPage() throws IOException {
    Path path = folder.resolve("pages");
    try (TwinPageFile file = new TwinPageFile(path)) {
      file.write(0, filled(1));
      file.sync();
      file.write(0, filled(2));
      file.write(0, filled(3));
      assertThat(file.read(0)).isEqualTo(filled(3));
    }
    try (RandomAccessFile raw = new RandomAccessFile(path.toFile(), "rw")) {
      raw.write(new byte[512]); // version 2 is in the first slot
    }
    try (TwinPageFile file = new TwinPageFile(path)) {
      assertThat(file.read(0)).isEqualTo(filled(1));
      assertThat(file.read(1)).isEqualTo(filled(0));
    }
  }

  @Test
  void aPageThatIsNeverEvictedDoesNotHoldTheLogBack() throws IOException {
    try (NvLog log = NvLog.builder(folder.resolve("pages.nvlog")).capacity(1 << 20).open();
        TwinPageFile file = new TwinPageFile(folder.resolve("pages"))) {
      PageStore store = new PageStore(log, file, 2);
      try (Transaction tx = store.begin()) {
        store.write(tx, 0, 0, new byte[] {1});
        tx.commit();
      }
      store.checkpoint();
      store.checkpoint();
      assertThat(log.checkpointLsn()).isEqualTo(log.endLsn());
    }
  }

  /** Returns all that the main class printed. */
  private List<String> runAndKill(int commits) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--class-path=" + System.getProperty("java.class.path"),
                Main.class.getName(),
                folder.toString(),
                "1000000")
            .redirectErrorStream(true)
            .start();
    List<String> lines = new ArrayList<>();
    try (var output = process.inputReader()) {
      for (String line; (line = output.readLine()) != null; ) {
        lines.add(line);
        if (line.startsWith("committed ") && --commits == 0) {
          process.toHandle().destroyForcibly(); // unlike Process's own, leaves the pipe readable
        }
      }
      assertThat(process.waitFor()).as("died of SIGKILL after %s", lines).isEqualTo(137);
    } finally {
      process.destroyForcibly();
    }
    return lines;
  }

  private static List<Long> numbers(List<String> lines, String prefix) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> Long.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .toList();
  }

  private static byte[] filled(int value) {
    byte[] page = new byte[PageFile.PAGE_LENGTH];
    Arrays.fill(page, (byte) value);
    return page;
  }
}
