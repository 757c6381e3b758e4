package io.nvlog.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands as a user would, only far shorter. No test looks at how fast anything was. */
abstract class CommandTestBase {
  @TempDir Path folder;
  @TempDir Path elsewhere;

  /** The loader finds this empty file first, and gives up. */
  final Map<String, String> withoutLibpmem() throws IOException {
    Files.createFile(elsewhere.resolve("libpmem.so.1"));
    return Map.of("LD_LIBRARY_PATH", elsewhere.toString());
  }

  final String succeed(String arguments) {
    return run(arguments).outputOfSuccess();
  }

  /** Runs in this JVM, which saves starting one. An {@code @} stands for the test's folder. */
  final Ending run(String arguments) {
    Ending ending =
        Ending.of(
            Stream.of(arguments.split(" "))
                .map(word -> word.equals("@") ? folder.toString() : word)
                .toArray(String[]::new));
    assertThat(folder).as("what is left behind by: %s", ending.output()).isEmptyDirectory();
    return ending;
  }

  final String succeed(String arguments, Map<String, String> environment) throws Exception {
    return run(arguments, environment).outputOfSuccess();
  }

  final Ending run(String arguments, Map<String, String> environment) throws Exception {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-Djmh.ignoreLock=true"); // a benchmark that runs meanwhile must not fail the tests
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments.split(" ")));
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = process.inputReader().readAllAsString();
    int status = process.waitFor();
    assertThat(folder).as("what is left behind by: %s", output).isEmptyDirectory();
    return new Ending(status, output);
  }
}
