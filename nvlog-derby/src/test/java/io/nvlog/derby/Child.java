package io.nvlog.derby;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Another JVM, and the lines that it has printed. */
final class Child implements AutoCloseable {
  private static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator));

  private final Process process;
  private final BufferedReader output;
  private final List<String> lines = new ArrayList<>();

  private Child(Process process) {
    this.process = process;
    output = process.inputReader();
  }

  /** Runs a test class with the class path of the tests. */
  static Child start(Path home, List<String> options, Class<?> main, Object... arguments)
      throws IOException {
    return start(home, classPath(_ -> true), options, main.getName(), arguments);
  }

  /** Runs a class where there is only Derby and the tests. */
  static Child startStock(Path home, Class<?> main, Object... arguments) throws IOException {
    String derby = classPath(entry -> entry.matches(".*derby\\w*-10.*jar"));
    String stock = derby + File.pathSeparator + locationOf(main);
    return start(home, stock, List.of(), main.getName(), arguments);
  }

  static Child start(
      Path home, String classPath, List<String> options, String main, Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // A child lives for a second or two, in which these halve its cost.
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-Dderby.stream.error.file=" + home.resolve("child.log"));
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, main));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new Child(
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).start());
  }

  static String locationOf(Class<?> type) {
    String url = type.getProtectionDomain().getCodeSource().getLocation().toString();
    return Path.of(URI.create(url)).toString();
  }

  static String classPath(Predicate<String> keep) {
    return CLASS_PATH.stream().filter(keep).collect(Collectors.joining(File.pathSeparator));
  }

  /** Reads until so many more lines have started with the prefix. */
  Child await(int count, String prefix) throws IOException {
    for (int seen = 0; seen < count; ) {
      String line = output.readLine();
      if (line == null) {
        throw new AssertionError("the child ended early:\n" + String.join("\n", lines));
      }
      lines.add(line);
      seen += line.startsWith(prefix) ? 1 : 0;
    }
    return this;
  }

  /** Sends SIGKILL, and returns all that was printed before. */
  List<String> kill() throws InterruptedException {
    assertThat(process.isAlive()).as("alive, having printed %s", lines).isTrue();
    return end();
  }

  /** As {@link #kill}, for a child that may have ended by itself. */
  List<String> end() throws InterruptedException {
    process.toHandle().destroyForcibly(); // Process's own method would close the pipe
    return awaitExit();
  }

  List<String> awaitExit() throws InterruptedException {
    output.lines().forEach(lines::add);
    process.waitFor();
    return lines;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
