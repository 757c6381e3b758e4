package io.nvlog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.hostile.Snapshot;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several users, none of whom has a name, take turns with a log. */
class OwnersTest {
  private static final int OWNER = 54_321;
  private static final int COLLEAGUE = 54_322;
  private static final int GROUP = 54_300;

  @TempDir static Path classes;
  @TempDir Path folder;

  @BeforeAll
  static void publishClasses() throws IOException {
    Elsewhere.publishClasses(classes);
  }

  @Test
  void everyFileGetsThePermissionsThatWereAskedForAndOwnerOnlyIsTheDefault() throws IOException {
    assertModes("default", null, "rw-------", "rwx------");
    assertModes("shared", "rw-rw-r--", "rw-rw-r--", "rwxrwxr-x");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Logs.small(folder).permissions(PosixFilePermissions.fromString("r--rw----")))
        .withMessageContaining("r--rw----");
  }

  private void assertModes(String name, String asked, String ofFiles, String ofFolder)
      throws IOException {
    Path home = Files.createDirectory(folder.resolve(name));
    NvLogBuilder creator = Logs.archiving(home, Medium.FILE);
    if (asked != null) {
      creator.permissions(PosixFilePermissions.fromString(asked));
    }
    creator.open().close();
    NvLog.resize(Logs.ring(home), 2 * Logs.MIB);
    try (NvLog log = Logs.archiving(home, Medium.FILE).open()) {
      log.append(new byte[1]);
      log.archiveNow();
      assertThat(filesIn(home)).hasSize(5).allSatisfy(file -> assertMode(file, ofFiles));
      assertMode(Logs.archive(home), ofFolder);
    }
  }

  @Test
  void whatRootDoesLeavesTheLogItsOwners() throws IOException {
    Elsewhere owner = Elsewhere.user(classes, OWNER, GROUP);
    Path ring = logOf(OWNER, "rw-r-----");
    NvLog.resize(ring, 3 * Logs.MIB);
    assertThat(Elsewhere.anotherProcess().run("crash", ring)).containsExactly("ok");
    assertThat(filesIn(folder))
        .hasSize(5)
        .allSatisfy(
            file -> {
              assertThat(Files.getAttribute(file, "unix:uid")).isEqualTo(OWNER);
              assertThat(Files.getAttribute(file, "unix:gid")).isEqualTo(GROUP);
              assertMode(file, "rw-r-----");
            });

    // As release 0.1.0 left them.
    for (Path lock : List.of(Path.of(ring + ".lock"), folder.resolve("archive/archive.id.lock"))) {
      give(lock, 0, "rw-------");
    }
    assertThat(owner.run("append", ring, "resize", ring, "delete", ring)).containsOnly("ok");
    assertThat(filesIn(folder)).isEmpty();
  }

  @Test
  void usersWhoShareAGroupTakeTurnsAfterCrashes() throws IOException {
    Elsewhere colleague = Elsewhere.user(classes, COLLEAGUE, GROUP);
    Path ring = logOf(OWNER, "rw-rw----");
    assertThat(colleague.run("resize", ring, "crash", ring))
        .satisfiesExactly(
            resize -> assertThat(resize).contains("cannot keep the owner " + OWNER),
            crash -> assertThat(crash).isEqualTo("ok"));
    assertThat(Elsewhere.user(classes, COLLEAGUE + 1, GROUP).run("append", ring))
        .containsExactly("ok");

    assertThat(Files.getAttribute(ring, "unix:uid")).isEqualTo(OWNER);
    try (NvLog log = Logs.archiving(folder, Medium.FILE).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly("theirs", "theirs");
      assertThat(colleague.run("append", ring).getFirst()).contains("LogLockedException");
    }
  }

  @Test
  void aLogWorksInAFolderThatCannotBeWrittenOrListedAndOutlivesOneThatIsClosedForAWhile()
      throws IOException {
    Elsewhere owner = Elsewhere.user(classes, OWNER, GROUP);
    Path ring = logOf(OWNER, "rw-------");
    Path own = give(Files.createDirectory(folder.resolve("own")), OWNER, "rwx------");
    give(folder, 0, "rwx--x--x");

    List<String> outcomes =
        owner.run("append", ring, "resize", ring, "delete", ring, "hide", Logs.ring(own));

    assertThat(outcomes.get(0)).isEqualTo("ok");
    assertThat(outcomes.subList(1, 3)).allMatch(line -> line.contains("has to be writable"));
    assertThat(outcomes.get(3)).isEqualTo("ok");
    try (NvLog log = Logs.archiving(folder, Medium.FILE).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly("theirs");
    }
  }

  @Test
  void aRingThatIsBindMountedByItselfWorksAndHasOneWriter() throws IOException {
    Path ring = Logs.ring(folder);
    Logs.small(folder).open().close();
    Path inside = Files.createFile(Files.createDirectory(folder.resolve("in")).resolve("ring"));
    Path sealed = Files.createFile(Files.createDirectory(folder.resolve("ro")).resolve("ring"));
    Elsewhere container =
        Elsewhere.withMounts(
            folder,
            "mount --bind test.nvlog in/ring && mount --bind -o ro ro ro"
                + " && mount --bind test.nvlog ro/ring");

    List<String> outcomes =
        container.run("append", inside, "append", sealed, "resize", inside, "delete", inside);

    assertThat(outcomes.subList(0, 2)).containsOnly("ok");
    assertThat(outcomes.subList(2, 4)).allMatch(line -> line.contains("is a mount point"));
    try (NvLog log = NvLog.builder(ring).open()) {
      assertThat(Logs.replayedTexts(log)).containsExactly("theirs", "theirs");
      Snapshot.of(folder); // which drops every lock
      assertThat(container.run("append", sealed).getFirst()).contains("LogLockedException");
    }
  }

  private Path logOf(int user, String mode) throws IOException {
    Logs.archiving(folder, Medium.FILE).open().close();
    for (Path file : filesIn(folder)) {
      give(file, user, mode);
    }
    give(folder, user, "rwxrwx---");
    give(Logs.archive(folder), user, "rwxrwx---");
    return Logs.ring(folder);
  }

  private static Path give(Path path, int user, String mode) throws IOException {
    Files.setAttribute(path, "unix:uid", user);
    Files.setAttribute(path, "unix:gid", GROUP);
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  private static void assertMode(Path path, String mode) throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .as("%s", path)
        .isEqualTo(mode);
  }

  private static List<Path> filesIn(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
