package io.nvlog.bench.support;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Another JVM with this one's class path, which talks through its standard output. */
public final class ChildJvm implements AutoCloseable {
  private final String name;
  private final Process process;

  private ChildJvm(String name, Process process) {
    this.name = name;
    this.process = process;
  }

  /** Starts the {@code main} method of a class. Its standard error is ours. */
  public static ChildJvm start(Class<?> main, List<String> jvmOptions, List<String> arguments)
      throws IOException {
    return start(main, List.of(), jvmOptions, arguments);
  }

  /** The same, with some jars whose classes take the place of this JVM's. */
  public static ChildJvm start(
      Class<?> main, List<Path> jars, List<String> jvmOptions, List<String> arguments)
      throws IOException {
    var classPath = new StringJoiner(File.pathSeparator);
    jars.forEach(jar -> classPath.add(jar.toString()));
    classPath.add(System.getProperty("java.class.path"));
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    // The JVM's own warnings would otherwise go to standard output, among the answers.
    command.addAll(List.of("-Xlog:disable", "-Xlog:all=warning:stderr"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", classPath.toString(), main.getName()));
    command.addAll(arguments);
    return new ChildJvm(
        main.getSimpleName(), new ProcessBuilder(command).redirectError(Redirect.INHERIT).start());
  }

  /** For the child to call: halts it as soon as its parent is gone. */
  public static void haltWithParent() {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                System.in.transferTo(OutputStream.nullOutputStream());
              } catch (IOException _) {
                // A broken pipe means the same as its end.
              }
              Runtime.getRuntime().halt(1);
            });
  }

  /** Writes a line to the child's standard input. */
  public void send(String line) throws IOException {
    process.outputWriter().append(line).append('\n').flush();
  }

  /** Returns what the child prints. */
  public BufferedReader output() {
    return process.inputReader();
  }

  /** Waits for the child to succeed, and returns all that it printed. */
  public String result() throws IOException, InterruptedException {
    String printed = output().readAllAsString();
    int status = process.waitFor();
    if (status != 0) {
      throw new BenchException("the child JVM " + name + " ended with status " + status);
    }
    return printed.strip();
  }

  /** The same for a child that ends with {@link #answer}. */
  public <T> T result(Class<T> type) throws IOException, InterruptedException {
    return Study.JSON.fromJson(result(), type);
  }

  /** For the child to call: prints its result, and halts without closing anything. */
  public static void answer(Object result) {
    System.out.println(Study.JSON.toJson(result));
    Runtime.getRuntime().halt(0);
  }

  /** Sends SIGKILL. What the child has printed can still be read. */
  public void kill() {
    // Process.destroyForcibly() would close the pipe too.
    process.toHandle().destroyForcibly();
  }

  /** Kills the child if it is alive, and waits until it is gone. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
