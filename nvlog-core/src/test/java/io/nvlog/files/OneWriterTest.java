package io.nvlog.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process loses its lock on a file when it closes any descriptor of that file. */
class OneWriterTest {
  @TempDir Path folder;
  @TempDir Path backup;

  @Test
  void aWriterThatCopiesItsOwnFolderKeepsOthersOut() throws Exception {
    Path ring = Logs.ring(folder);
    try (NvLog log = Logs.archiving(folder, Medium.FILE).open()) {
      log.append(Logs.bytes("before"));
      Trees.copy(folder, backup);
      Path link = Files.createLink(folder.resolve("link"), ring);

      assertThat(
              whileDroppingLocks(
                  Elsewhere.anotherProcess(),
                  List.of(
                      "append", ring, "read", ring, "resize", ring, "delete", ring, "append",
                      link)))
          .hasSize(5)
          .allMatch(outcome -> outcome.contains("LogLockedException"));
      assertThat(Elsewhere.anotherProcess().run("append", Logs.ring(backup))).containsExactly("ok");
      log.append(Logs.bytes("after"));
    }
    assertHolds("before", "after");
  }

  @Test
  void soItDoesWhenItDeletesItsLockFileAndTheOtherIsInAContainer() throws Exception {
    Elsewhere container = Elsewhere.aContainer();
    Path ring = Logs.ring(folder);
    try (NvLog log = Logs.archiving(folder, Medium.PAGE_CACHE).open()) {
      Files.delete(Path.of(ring + ".lock"));
      assertThat(whileDroppingLocks(container, List.of("append", ring)))
          .singleElement()
          .asString()
          .contains("LogLockedException");
      log.append(Logs.bytes("after"));
    }
    assertThat(container.run("append", ring)).containsExactly("ok");
    assertHolds("after", "theirs");
  }

  @Test
  void aCrashNeedsNoManualStep() throws IOException {
    Logs.archiving(folder, Medium.FILE).open().close();
    assertThat(Elsewhere.anotherProcess().run("crash", Logs.ring(folder))).containsExactly("ok");
    assertHolds("theirs");
    assertThat(Elsewhere.aContainer().run("crash", Logs.ring(folder))).containsExactly("ok");
    assertHolds("theirs", "theirs");
  }

  /** The log takes its lock again now and then, so dropping it once would prove too little. */
  private List<String> whileDroppingLocks(Elsewhere other, List<Object> steps) throws Exception {
    var outcomes = new FutureTask<>(() -> other.run(steps.toArray()));
    Thread.ofPlatform().start(outcomes);
    while (!outcomes.isDone()) {
      Files.newInputStream(Logs.ring(folder)).close();
      Thread.sleep(5);
    }
    return outcomes.get();
  }

  private void assertHolds(String... texts) throws IOException {
    try (NvLog log = Logs.archiving(folder, Medium.FILE).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly(texts);
    }
  }
}
