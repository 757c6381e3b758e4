import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs google-java-format, which takes only lists of files, over a folder.
 *
 * <p>Usage: {@code java Format.java FORMATTER_JAR check|rewrite FOLDER [MODULES]}, where the last
 * is Maven's list of selected projects, such as {@code modules=[nvlog-core, :nvlog-derby]}.
 */
final class Format {
  private Format() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length < 3 || !List.of("check", "rewrite").contains(args[1])) {
      System.err.println("Usage: java Format.java FORMATTER_JAR check|rewrite FOLDER [MODULES]");
      System.exit(2);
    }
    boolean check = args[1].equals("check");
    var sources = new ArrayList<String>();
    for (String module : modules(args.length > 3 ? args[3] : "")) {
      sources.addAll(sourcesUnder(Path.of(args[2], module)));
    }
    if (sources.isEmpty()) {
      return;
    }
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", args[0]));
    command.addAll(check ? List.of("--dry-run", "--set-exit-if-changed") : List.of("--replace"));
    command.addAll(sources);
    int status = new ProcessBuilder(command).inheritIO().start().waitFor();
    if (check && status != 0) {
      System.err.println("The files above are not formatted. Run: mvn -Pformat process-sources");
    }
    System.exit(status);
  }

  /**
   * Returns the selected modules' folders; one empty name, for the whole tree, if there are none.
   */
  private static List<String> modules(String selection) {
    return Stream.of(selection.replaceAll("^modules=\\[|]$", "").split(", "))
        .map(selector -> selector.substring(selector.indexOf(':') + 1))
        .toList();
  }

  private static List<String> sourcesUnder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".java"))
          .filter(file -> !isGenerated(folder.relativize(file)))
          .map(Path::toString)
          .toList();
    }
  }

  private static boolean isGenerated(Path file) {
    String name = "/" + file.toString().replace('\\', '/');
    return name.contains("/target/") || name.contains("/internal/libpmem/");
  }
}
