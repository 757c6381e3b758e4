package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.error.NvLogException;
import io.nvlog.testing.Libpmem;
import io.nvlog.testing.Logs;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Awkward paths, read-only folders, libpmem's variables and a JVM that denies native access. */
class EnvironmentTest {
  private static final String NON_ASCII = "журнал ünï 日誌 😀";

  @TempDir Path folder;

  @OnEachMedium
  void aPathMayHaveSpacesAndPunctuation(Medium medium) throws IOException {
    liveIn(folder.resolve(" a b  %s %n {0} $x 'y' ;=#.lock"), medium);
  }

  @OnEachMedium
  void aPathMayHaveLettersBeyondAscii(Medium medium) throws IOException {
    assumeFileNamesAreUtf8();
    liveIn(folder.resolve(NON_ASCII), medium);
  }

  private static void liveIn(Path home, Medium medium) throws IOException {
    Libpmem.assumeFor(medium);
    Path ring = Files.createDirectory(home).resolve(home.getFileName());
    Path archive = home.resolve("archive " + home.getFileName());
    NvLogBuilder builder = NvLog.builder(ring).capacity(Logs.MIB).medium(medium).archiveTo(archive);
    try (NvLog log = builder.open()) {
      log.append(Logs.bytes("kept"));
      log.archiveNow();
      assertThatThrownBy(builder::open).hasMessageContaining(ring.getFileName().toString());
    }
    NvLog.resize(ring, 2 * Logs.MIB);
    assertThat(NvLog.describe(ring).archive()).contains(archive.toRealPath());
    assertReads(NvLog.builder(ring).openMode(OpenMode.READ_ONLY));
    NvLog.delete(ring);
    assertThat(Snapshot.of(home).contents()).isEmpty();
  }

  @Test
  void anArchivePathThatTheLocaleCannotSpellIsANamedError() throws IOException {
    assumeFileNamesAreUtf8();
    Logs.small(folder).archiveTo(folder.resolve(NON_ASCII)).open().close();

    new OtherJvm().with("LC_ALL", "C").run(EnvironmentTest.class, "useInAsciiLocale", folder);
  }

  static void useInAsciiLocale(Path folder) throws IOException {
    Path ring = Logs.ring(folder);
    assertThatThrownBy(Logs.small(folder).openMode(OpenMode.READ_ONLY)::open)
        .isInstanceOf(NvLogException.class)
        .hasMessageContaining("locale");
    assertThatThrownBy(() -> NvLog.describe(ring)).isInstanceOf(NvLogException.class);
    assertThatThrownBy(() -> NvLog.resize(ring, Logs.MIB)).isInstanceOf(NvLogException.class);
    assertThatThrownBy(() -> NvLog.delete(ring)).isInstanceOf(NvLogException.class);
    assertThat(ring).exists();
  }

  private static void assumeFileNamesAreUtf8() {
    assumeTrue(
        System.getProperty("os.name").equals("Linux")
            && "UTF-8".equals(System.getProperty("sun.jnu.encoding")),
        "needs Linux and a UTF-8 locale");
  }

  @Test
  void filesWithoutWritePermissionServeReadersAndRefuseWriters() throws IOException {
    writeArchivedLog();
    OtherJvm jvm = new OtherJvm().boundByPermissions();
    Files.setPosixFilePermissions(Logs.ring(folder), PosixFilePermissions.fromString("r--------"));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-x------"));
    try {
      jvm.run(EnvironmentTest.class, "useReadOnlyFolder", folder);
    } finally {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void aReadOnlyFileSystemServesReadersAndRefusesWriters() throws IOException {
    writeArchivedLog();
    new OtherJvm()
        .withMount(folder, "--bind -o ro \"$0\"")
        .run(EnvironmentTest.class, "useReadOnlyFolder", folder);
  }

  private void writeArchivedLog() throws IOException {
    try (NvLog log = Logs.archiving(folder, Medium.FILE).open()) {
      log.append(Logs.bytes("kept"));
      log.archiveNow();
    }
  }

  static void useReadOnlyFolder(Path folder) throws IOException {
    Snapshot before = Snapshot.of(folder);
    for (NvLogBuilder writer :
        List.of(Logs.archiving(folder, Medium.FILE), NvLog.builder(folder.resolve("new.nvlog")))) {
      assertThatThrownBy(writer::open)
          .isInstanceOf(FileSystemException.class)
          .hasMessageContaining(folder.toString());
    }
    assertThatThrownBy(() -> NvLog.delete(Logs.ring(folder)))
        .isInstanceOf(FileSystemException.class);

    assertThat(NvLog.describe(Logs.ring(folder)).closedCleanly()).isTrue();
    assertReads(Logs.small(folder).openMode(OpenMode.READ_ONLY));
    before.assertUnchanged();
  }

  @Test
  void libpmemsVariablesCannotMakeAFilePassForPersistentMemory() throws IOException {
    Libpmem.assume();
    try (NvLog log = Logs.small(folder, Medium.AUTO).open()) {
      assumeFalse(log.medium() == Medium.PMEM, "needs a temporary folder that is not on DAX");
    }
    NvLog.delete(Logs.ring(folder));

    for (String noFlush : List.of("0", "1")) {
      new OtherJvm()
          .with("PMEM_IS_PMEM_FORCE", "1")
          .with("PMEM_NO_FLUSH", noFlush)
          .run(EnvironmentTest.class, "useWithLibpmemForced", folder);
    }
  }

  static void useWithLibpmemForced(Path folder) throws IOException {
    assertThatThrownBy(Logs.small(folder, Medium.PMEM)::open)
        .isInstanceOf(MediumUnavailableException.class);
    assertThat(folder).isEmptyDirectory();
    try (NvLog log = Logs.small(folder, Medium.EMULATED_PMEM).open()) {
      assertThat(log.durability()).isEqualTo(Durability.PROCESS_CRASH);
      log.append(Logs.bytes("kept"));
    }
    try (NvLog log = Logs.small(folder, Medium.AUTO).open()) {
      assertThat(log.medium()).isEqualTo(Medium.FILE);
      assertThat(Logs.replayedTexts(log)).containsExactly("kept");
    }
    NvLog.delete(Logs.ring(folder));
  }

  @Test
  void deniedNativeAccessCostsOnlyLibpmemAndTheErrorNamesTheFlag() throws IOException {
    new OtherJvm()
        .withNativeAccessDenied()
        .run(EnvironmentTest.class, "useWithoutNativeAccess", folder);
  }

  static void useWithoutNativeAccess(Path folder) throws IOException {
    NvLogBuilder builder = Logs.small(folder);
    // Twice, since a class that failed to initialize would fail differently the second time.
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(builder.medium(Medium.EMULATED_PMEM)::open)
          .isInstanceOf(MediumUnavailableException.class)
          .hasMessageContaining("--enable-native-access=ALL-UNNAMED");
      assertThat(folder).isEmptyDirectory();
    }
    for (Medium medium : List.of(Medium.AUTO, Medium.FILE, Medium.PAGE_CACHE)) {
      try (NvLog log = builder.medium(medium).open()) {
        assertThat(log.usesLibpmem()).isFalse();
        log.append(Logs.bytes("kept"));
      }
      assertReads(builder);
      NvLog.delete(Logs.ring(folder));
    }
  }

  private static void assertReads(NvLogBuilder builder) throws IOException {
    try (NvLog log = builder.open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly("kept");
    }
  }
}
