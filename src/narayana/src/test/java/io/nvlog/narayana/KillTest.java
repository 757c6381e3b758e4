package io.nvlog.narayana;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.arjuna.ats.internal.arjuna.objectstore.ShadowNoFileLockStore;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * XA transfers between two Derby databases, {@code kill -9}, and Narayana's recovery manager. Each
 * {@link Bank} recovers what the one before it left.
 */
@Timeout(value = 30, unit = MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KillTest {
  private static final int KILLS = Integer.getInteger("narayana.kills", 2);

  @TempDir Path folder;
  private final Set<Integer> acknowledged = new HashSet<>();
  private final List<String> lines = new ArrayList<>();
  private Class<?> store = NvLogObjectStore.class;
  private volatile Process process;
  private BufferedReader output;

  @AfterEach
  void endTheBank() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  @Test
  void theBooksBalanceAndNothingStaysInDoubt() throws Exception {
    // The first bank is on the default store, and the second imports what that leaves.
    store = ShadowNoFileLockStore.class;
    start("stall", 0);
    killAtEveryStep();
    store = NvLogObjectStore.class;
    launch("audit", 0);
    readToEnd();
    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(lines).anyMatch(line -> line.contains("importFileStore=true"));

    // Four decisions are logged, and eight branches prepared. Steps 4 to 8 follow the decision.
    Set<Integer> books = start("stall", 10, "-DNvLogEnvironmentBean.importFileStore=true");
    assertThat(lines).contains("found 4 8");
    assertThat(books).containsExactly(4, 5, 6, 7, 8);
    killAtEveryStep();

    SplittableRandom random = new SplittableRandom(Long.getLong("narayana.seed", 1));
    for (int kill = 1; kill <= KILLS; kill++) {
      books = start("load", kill * 100_000);
      if (kill == 1) {
        assertThat(lines).containsAnyOf("found 4 8", "found 5 8"); // a removal may be deferred
        assertThat(books).containsExactly(4, 5, 6, 7, 8, 14, 15, 16, 17, 18);
      }
      await("committed", random.nextInt(20, 300));
      LockSupport.parkNanos(random.nextInt(5_000_000));
      kill();
    }

    start("once", 99);
    readToEnd();
    assertThat(start("audit", 0)).contains(99);
    assertThat(lines).as("after an orderly exit").contains("found 0 0");
  }

  /** Starts a bank, checks its books after recovery, and returns the transfers in them. */
  private Set<Integer> start(String job, int firstTransfer, String... options) throws IOException {
    launch(job, firstTransfer, options);
    await("audited", 1);
    assertThat(lines).as("logged transactions and prepared branches").contains("left 0 0");
    Map<Integer, Integer> debits = entries("east", -1);
    assertThat(entries("west", 1)).isEqualTo(debits);
    assertThat(acknowledged).isSubsetOf(debits.keySet());
    return debits.keySet();
  }

  private Map<Integer, Integer> entries(String side, int sign) {
    Map<Integer, Integer> amounts = new TreeMap<>();
    for (String line : lines) {
      if (line.startsWith(side + " ")) {
        String[] words = line.split(" ");
        amounts.merge(Integer.valueOf(words[1]), sign * Integer.parseInt(words[2]), Integer::sum);
      }
    }
    return amounts;
  }

  private void launch(String job, int firstTransfer, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.add("-DObjectStoreEnvironmentBean.objectStoreType=" + store.getName());
    arguments.add("-DObjectStoreEnvironmentBean.objectStoreDir=" + folder.resolve("store"));
    arguments.add("-DNvLogEnvironmentBean.capacity=1m");
    arguments.addAll(List.of(Bank.class.getName(), job, Integer.toString(firstTransfer)));
    process = Stores.java(arguments.toArray(String[]::new)).directory(folder.toFile()).start();
    output = process.inputReader();
    lines.clear();
  }

  /** Each step has a transfer that has stopped there. */
  private void killAtEveryStep() throws Exception {
    await("stalled", Bank.STEPS.size());
    kill();
  }

  private void kill() throws Exception {
    process.toHandle().destroyForcibly(); // unlike the process's own, this leaves its output open
    readToEnd();
    assertThat(process.waitFor()).as(() -> String.join("\n", lines)).isEqualTo(137);
  }

  private void await(String word, int times) throws IOException {
    for (int left = times; left > 0; ) {
      String line = readLine();
      assertThat(line).as(() -> String.join("\n", lines)).isNotNull();
      left -= line.startsWith(word) ? 1 : 0;
    }
  }

  private void readToEnd() throws IOException, InterruptedException {
    for (String line = ""; line != null; ) {
      line = readLine();
    }
    process.waitFor();
  }

  private String readLine() throws IOException {
    String line = output.readLine();
    if (line != null) {
      lines.add(line);
      if (line.startsWith("committed ")) {
        acknowledged.add(Integer.valueOf(line.split(" ")[1]));
      }
    }
    return line;
  }
}
