package io.nvlog.bench.support;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that names other versions of nvlog, to be measured beside this one. */
public final class Releases {
  /** The name of the version that this jar was built with. */
  public static final String CURRENT = "";

  private static final String JAR = "nvlog-core.jar";

  @Option(
      names = "--release",
      split = ",",
      paramLabel = "DIR",
      description =
          "Also measures the nvlog-core.jar in this folder, under the folder's name."
              + " src/compatibility/build-release makes one, such as target/releases/0.1.0.")
  private List<Path> folders = new ArrayList<>();

  /** Returns {@link #CURRENT}, and then the name of each folder. */
  public List<String> names() {
    var names = new ArrayList<>(List.of(CURRENT));
    for (Path folder : folders) {
      if (!Files.isRegularFile(folder.resolve(JAR))) {
        throw new BenchException(
            "%s has no %s; src/compatibility/build-release builds a release's jars"
                .formatted(folder, JAR));
      }
      if (names.contains(nameOf(folder))) {
        throw new BenchException("two folders of --release have the name " + nameOf(folder));
      }
      names.add(nameOf(folder));
    }
    return names;
  }

  /** Returns what must come first on the class path of a JVM that is to run a version. */
  public List<Path> jarsOf(String name) {
    return folders.stream()
        .filter(folder -> nameOf(folder).equals(name))
        .map(folder -> folder.resolve(JAR).toAbsolutePath())
        .toList();
  }

  private static String nameOf(Path folder) {
    return String.valueOf(folder.toAbsolutePath().normalize().getFileName());
  }
}
