package io.nvlog.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.derby.NvLogStatus;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A version of nvlog that can run the programs, which are always compiled against the release. */
enum Jars {
  RELEASE(ofRelease("nvlog-core.jar"), ofRelease("nvlog-derby.jar")),
  TODAY(holding(NvLog.class), holding(NvLogStatus.class));

  private static final Path CLASSES = compile(Path.of("programs"), Path.of("target"));

  private final List<Path> nvlog;

  Jars(Path core, Path derby) {
    nvlog = List.of(core, derby);
  }

  /** Runs a program in a folder, requires it to succeed, and returns the lines that it printed. */
  List<String> run(Path folder, String program, Object... arguments) throws Exception {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC"));
    command.add("-XX:TieredStopAtLevel=1");
    command.addAll(List.of("-cp", CLASSES + File.pathSeparator + classPath(), program));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    Path output = Files.createTempFile(folder, program, ".out");
    Path errors = Files.createTempFile(folder, program, ".err");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    boolean ended = process.waitFor(2, TimeUnit.MINUTES);
    int status = process.destroyForcibly().waitFor();
    assertThat(status)
        .as(
            "%s %s on %s:%n%s%s",
            program,
            ended ? "failed" : "hung",
            nvlog,
            Files.readString(output),
            Files.readString(errors))
        .isZero();
    return Files.readAllLines(output);
  }

  private String classPath() {
    Stream<Path> derby =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .filter(jar -> jar.getFileName().toString().startsWith("derby"));
    return Stream.concat(nvlog.stream(), derby)
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static Path compile(Path sources, Path target) {
    try (Stream<Path> files = Files.list(sources)) {
      Path classes = Files.createTempDirectory(target, "programs").toAbsolutePath();
      String[] arguments =
          Stream.concat(
                  Stream.of("-cp", RELEASE.classPath(), "-d", classes.toString()),
                  files.map(Path::toString))
              .toArray(String[]::new);
      assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
          .as("the status of javac, whose messages are above")
          .isZero();
      return classes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path ofRelease(String jar) {
    return Path.of(System.getProperty("compatibility.baseline"), jar);
  }

  private static Path holding(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
