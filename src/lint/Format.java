import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs google-java-format, which takes only lists of files, over a folder.
 *
 * <p>Usage: {@code java Format.java FORMATTER_JAR check|rewrite FOLDER}
 */
final class Format {
  /** The two passes that are skipped double the time, and Checkstyle finds unused imports. */
  private static final List<String> CHECK =
      List.of(
          "--dry-run",
          "--set-exit-if-changed",
          "--skip-removing-unused-imports",
          "--skip-reflowing-long-strings");

  private Format() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length != 3 || !List.of("check", "rewrite").contains(args[1])) {
      System.err.println("Usage: java Format.java FORMATTER_JAR check|rewrite FOLDER");
      System.exit(2);
    }
    boolean check = args[1].equals("check");
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", args[0]));
    command.addAll(check ? CHECK : List.of("--replace"));
    command.addAll(sourcesUnder(Path.of(args[2]).normalize()));
    int status = new ProcessBuilder(command).inheritIO().start().waitFor();
    if (check && status != 0) {
      System.err.println("The files above are not formatted. Run: mvn -Pformat process-sources");
    }
    System.exit(status);
  }

  private static List<String> sourcesUnder(Path folder) throws IOException {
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
