package io.nvlog.files;

import static org.junit.jupiter.api.Assumptions.abort;

import io.nvlog.NvLog;
import io.nvlog.testing.LoopMount;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs an {@link Operator}, with no flag for native access, in surroundings of the test's choice.
 */
final class Elsewhere {
  private static final Path CLASSES = Path.of("target", "classes");
  private static final Path OPERATOR = Path.of("io/nvlog/files/Operator.class");
  private static final Path TEST_CLASSES = Path.of("target", "test-classes");

  private final List<String> wrapper;
  private final String classPath;

  private Elsewhere(List<String> wrapper, String classPath) {
    this.wrapper = wrapper;
    this.classPath = classPath;
  }

  static Elsewhere anotherProcess() {
    return new Elsewhere(List.of(), CLASSES + File.pathSeparator + TEST_CLASSES);
  }

  /** It sees no process but itself, and no other sees it by its id. */
  static Elsewhere aContainer() {
    return anotherProcess().wrappedIn("unshare", "--pid", "--fork", "--mount-proc");
  }

  /** Runs a script first, in a folder, and once before as a trial. Its mounts end with it. */
  static Elsewhere withMounts(Path folder, String script) {
    String line = "(cd \"$0\" && " + script + ") && exec \"$@\"";
    return anotherProcess().wrappedIn("unshare", "--mount", "sh", "-c", line, folder.toString());
  }

  /** Returns a user with no name, who runs classes that {@link #publishClasses} has copied. */
  static Elsewhere user(Path classes, int user, int group) {
    return new Elsewhere(List.of(), classes.toString())
        .wrappedIn("setpriv", "--reuid=" + user, "--regid=" + user, "--groups=" + group);
  }

  /** Copies the classes of {@link NvLog} and the operator to a folder, for everyone to read. */
  static void publishClasses(Path folder) throws IOException {
    Trees.copy(CLASSES, folder);
    Files.createDirectories(folder.resolve(OPERATOR).getParent());
    Files.copy(TEST_CLASSES.resolve(OPERATOR), folder.resolve(OPERATOR));
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.toList()) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
      }
    }
  }

  private Elsewhere wrappedIn(String... command) {
    try {
      LoopMount.run(Stream.concat(Stream.of(command), Stream.of("true")).toArray(String[]::new));
    } catch (IOException e) {
      abort("needs root and util-linux: " + e.getMessage());
    }
    return new Elsewhere(List.of(command), classPath);
  }

  /** Takes pairs of a verb and a ring, and returns the outcome of each. */
  List<String> run(Object... steps) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.add("-Djava.util.logging.config.file=/dev/null");
    command.addAll(List.of("--illegal-native-access=deny", "-cp", classPath));
    command.add(Operator.class.getName());
    Stream.of(steps).map(Object::toString).forEach(command::add);
    return LoopMount.run(command.toArray(String[]::new)).lines().toList();
  }
}
