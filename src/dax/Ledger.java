import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What a workload has acknowledged. Each writer numbers its commits from 1 and reports them on the
 * console, which the host records and hands to the next boot.
 */
final class Ledger {
  static final int WRITERS = 2;

  private static final FileOutputStream CONSOLE = new FileOutputStream(FileDescriptor.out);

  private final String workload;
  private final long[] acknowledged = new long[WRITERS];

  /** Commits one numbered transaction of a writer. */
  interface Committer {
    void commit(int writer, long number) throws Exception;
  }

  Ledger(String workload, Path earlierBoots) throws IOException {
    this.workload = workload;
    for (String line : Files.readAllLines(earlierBoots)) {
      String[] words = line.split(" ");
      if (words[1].equals(workload)) {
        int writer = Integer.parseInt(words[2]);
        acknowledged[writer] = Math.max(acknowledged[writer], Long.parseLong(words[3]));
      }
    }
  }

  /**
   * Throws unless each writer's newest recovered commit is at least its newest acknowledged one.
   */
  void check(long[] recovered, String details) throws IOException {
    long recoveredInAll = 0;
    long acknowledgedInAll = 0;
    for (int writer = 0; writer < WRITERS; writer++) {
      if (recovered[writer] < acknowledged[writer]) {
        throw new AssertionError(
            "%s: writer %d acknowledged commit %d, and recovery ends at %d"
                .formatted(workload, writer, acknowledged[writer], recovered[writer]));
      }
      recoveredInAll += recovered[writer];
      acknowledgedInAll += acknowledged[writer];
    }
    print(
        "ok %s: %d acknowledged, %d recovered (%s)"
            .formatted(workload, acknowledgedInAll, recoveredInAll, details));
  }

  /** Starts writers that go on from what was recovered, until the guest is killed. */
  void startWriters(long[] recovered, Committer committer) {
    for (int i = 0; i < WRITERS; i++) {
      int writer = i;
      Thread.ofPlatform().start(() -> write(writer, recovered[writer] + 1, committer));
    }
  }

  private void write(int writer, long first, Committer committer) {
    try {
      for (long number = first; ; number++) {
        committer.commit(writer, number);
        print("ack " + workload + " " + writer + " " + number + " .");
        // A fast workload must not fill its disk while a slow one is still starting.
        if (number - first > 500) {
          Thread.sleep(100);
        }
      }
    } catch (Exception | Error e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** One system call for a line, so that the lines of several processes do not mix. */
  private static void print(String line) throws IOException {
    CONSOLE.write((line + "\n").getBytes(US_ASCII));
  }
}
