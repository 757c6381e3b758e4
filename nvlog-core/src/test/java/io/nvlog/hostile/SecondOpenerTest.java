package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.error.LogLockedException;
import io.nvlog.testing.Logs;
import java.io.Closeable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two processes, or two class loaders, on one ring. A process loses its POSIX lock on a file when
 * it closes any descriptor of that file, so the cases first do things that might close one.
 */
class SecondOpenerTest {
  @TempDir Path folder;

  @Test
  void aWriterExcludesOtherProcessesEvenAfterItsOwnHasReadTheRing() throws IOException {
    try (NvLog log = Logs.small(folder).open()) {
      assertThatThrownBy(Logs.small(folder)::open).isInstanceOf(LogLockedException.class);
      NvLog.describe(Logs.ring(folder));
      Files.copy(Logs.ring(folder), folder.resolve("backup"));

      new OtherJvm().run(SecondOpenerTest.class, "findEveryoneLockedOut", Logs.ring(folder));
      log.append(Logs.bytes("first"));
    }

    new OtherJvm().run(SecondOpenerTest.class, "appendSecond", Logs.ring(folder));
    try (NvLog log = Logs.small(folder).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly("first", "second");
    }
  }

  @Test
  void aSecondNameForTheRingIsNoWayIn() throws IOException {
    try (NvLog _ = Logs.small(folder).open()) {
      Path hardLink = Files.createLink(folder.resolve("hard"), Logs.ring(folder));
      findEveryoneLockedOut(Files.createSymbolicLink(folder.resolve("soft"), Logs.ring(folder)));
      findEveryoneLockedOut(hardLink);
      NvLog.describe(hardLink);

      new OtherJvm().run(SecondOpenerTest.class, "findEveryoneLockedOut", hardLink);
    }
  }

  @Test
  void aReaderExcludesWritersEvenAfterAnotherReaderHasLeft() throws IOException {
    Logs.small(folder).open().close();
    NvLog first = openReadOnly(Logs.ring(folder));
    try (NvLog _ = openReadOnly(Logs.ring(folder))) {
      first.close();
      findWritersLockedOut(Logs.ring(folder));

      new OtherJvm().run(SecondOpenerTest.class, "findOnlyReadersLetIn", Logs.ring(folder));
    }
  }

  @Test
  void aCopyOfNvlogInAnotherClassLoaderIsRefusedAndUnlocksNothing() throws Exception {
    URL[] classes = {NvLog.class.getProtectionDomain().getCodeSource().getLocation()};
    try (var loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
      try (NvLog _ = Logs.small(folder).open()) {
        assertThatThrownBy(() -> openIn(loader))
            .cause()
            .isNotInstanceOf(LogLockedException.class)
            .matches(e -> e.getClass().getName().equals(LogLockedException.class.getName()));

        new OtherJvm().run(SecondOpenerTest.class, "findEveryoneLockedOut", Logs.ring(folder));
      }
      try (Closeable _ = openIn(loader)) {
        findEveryoneLockedOut(Logs.ring(folder));
      }
    }
  }

  private Closeable openIn(ClassLoader loader) throws ReflectiveOperationException {
    Object builder =
        loader
            .loadClass("io.nvlog.NvLog")
            .getMethod("builder", Path.class)
            .invoke(null, Logs.ring(folder));
    return (Closeable) loader.loadClass("io.nvlog.NvLogBuilder").getMethod("open").invoke(builder);
  }

  static void findEveryoneLockedOut(Path ring) {
    findWritersLockedOut(ring);
    assertThatThrownBy(() -> openReadOnly(ring)).isInstanceOf(LogLockedException.class);
  }

  static void findOnlyReadersLetIn(Path ring) throws IOException {
    findWritersLockedOut(ring);
    openReadOnly(ring).close();
  }

  private static void findWritersLockedOut(Path ring) {
    assertThatThrownBy(NvLog.builder(ring)::open).isInstanceOf(LogLockedException.class);
    assertThatThrownBy(() -> NvLog.resize(ring, Logs.MIB)).isInstanceOf(LogLockedException.class);
    assertThatThrownBy(() -> NvLog.delete(ring)).isInstanceOf(LogLockedException.class);
  }

  static void appendSecond(Path ring) throws IOException {
    try (NvLog log = NvLog.builder(ring).open()) {
      log.append(Logs.bytes("second"));
    }
  }

  private static NvLog openReadOnly(Path ring) throws IOException {
    return NvLog.builder(ring).openMode(OpenMode.READ_ONLY).open();
  }
}
