package io.nvlog.example.kv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.NvLog;
import io.nvlog.error.LogTruncatedException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KeyValueStoreTest {
  @TempDir Path folder;

  @Test
  void aKillAmongWritersAndSnapshotsLosesNoKey() throws Exception {
    List<String> reported = new ArrayList<>();
    for (int killAfter : new int[] {1500, 900}) {
      reported.addAll(runAndKill(killAfter));
      try (KeyValueStore store = open()) {
        assertThat(reported)
            .allSatisfy(key -> assertThat(store.get(key)).contains(Main.valueOf(key)));
      }
    }
    assertThat(NvLog.describe(folder.resolve("changes.nvlog")).checkpointLsn())
        .as("snapshots have freed more than a whole ring")
        .isGreaterThan(Main.LOG_CAPACITY);
  }

  @Test
  void writersThatShareKeysAndFillTheLogRecoverWhatTheyLastSaw() throws Exception {
    List<Optional<String>> before;
    try (KeyValueStore store = open();
        var threads = Executors.newFixedThreadPool(4)) {
      var writers = IntStream.range(0, 4).mapToObj(writer -> overwriter(store, writer)).toList();
      for (var writer : threads.invokeAll(writers)) {
        writer.get();
      }
      store.remove("0");
      before = values(store);
    }
    assertThat(before).filteredOn(Optional::isPresent).hasSize(9);
    try (KeyValueStore store = open()) {
      assertThat(values(store).equals(before)).as("the same values").isTrue();
    }
  }

  @Test
  void aLostOrDamagedFileIsRefused() throws IOException {
    try (KeyValueStore store = open()) {
      store.put("key", "value");
      store.snapshot();
    }
    Path snapshot = folder.resolve("snapshot");
    byte[] whole = Files.readAllBytes(snapshot);
    byte[] flipped = whole.clone();
    flipped[20] ^= 1;
    Files.write(snapshot, flipped);
    assertThatThrownBy(this::open).hasMessageEndingWith("snapshot is damaged");
    Files.delete(snapshot);
    assertThatThrownBy(this::open).isInstanceOf(LogTruncatedException.class);
    Files.write(snapshot, whole);
    Files.delete(folder.resolve("changes.nvlog"));
    assertThatThrownBy(this::open).isInstanceOf(NoSuchFileException.class);
  }

  private KeyValueStore open() throws IOException {
    return new KeyValueStore(folder, Main.LOG_CAPACITY);
  }

  private static Callable<Void> overwriter(KeyValueStore store, int writer) {
    return () -> {
      for (int key = 0; key < 10; key++) {
        store.put("" + key, ("" + writer).repeat(200_000));
      }
      return null;
    };
  }

  private static List<Optional<String>> values(KeyValueStore store) {
    return IntStream.range(0, 10).mapToObj(key -> store.get("" + key)).toList();
  }

  /** Runs the main class on the module path, and returns the keys that it reported. */
  private List<String> runAndKill(int keys) throws Exception {
    Path nvlog = Path.of(NvLog.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path=target/classes" + File.pathSeparator + nvlog,
                "--module=io.nvlog.example.kv/" + Main.class.getName(),
                folder.toString(),
                "1000000",
                "1")
            .redirectErrorStream(true)
            .start();
    List<String> stored = new ArrayList<>();
    List<String> rest = new ArrayList<>();
    try (var output = process.inputReader()) {
      for (String line; (line = output.readLine()) != null; ) {
        (line.startsWith("stored ") ? stored : rest).add(line.replace("stored ", ""));
        if (stored.size() == keys) {
          process.toHandle().destroyForcibly(); // unlike Process's own, leaves the pipe readable
        }
      }
      assertThat(process.waitFor()).as("died of SIGKILL after %s", rest).isEqualTo(137);
    } finally {
      process.destroyForcibly();
    }
    return stored;
  }
}
