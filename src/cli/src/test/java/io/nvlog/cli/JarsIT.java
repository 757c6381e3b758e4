package io.nvlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jars, and the tool as a process of its own. */
@Timeout(120)
class JarsIT {
  private static final Path LIBRARY = Path.of(System.getProperty("nvlog.libraryJar"));
  private static final String JAVA_HOME = System.getProperty("java.home");

  /** Older than the tool needs, wherever Maven itself is. */
  private static final String MAVEN_JAVA_HOME = System.getProperty("nvlog.mavenJavaHome");

  @TempDir Path folder;

  @Test
  void theLibraryHasNeitherTheToolNorPicocli() throws IOException {
    try (JarFile jar = new JarFile(LIBRARY.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName))
          .contains("io/nvlog/NvLog.class")
          .noneMatch(name -> name.contains("/cli/") || name.contains("picocli"));
    }
    ModuleDescriptor module = ModuleFinder.of(LIBRARY).find("io.nvlog").orElseThrow().descriptor();
    assertThat(module.requires())
        .extracting(ModuleDescriptor.Requires::name)
        .allMatch(name -> name.matches("java\\..*|jdk\\..*|org\\.jspecify"));
  }

  @Test
  void probeLoadsLibpmemWithoutAWarning() throws Exception {
    Process tool = start(JAVA_HOME, "probe", "--quiet", "--millis", 1, folder);
    assertThat(new String(tool.getInputStream().readAllBytes(), UTF_8)).contains("AUTO picks");
    assertThat(tool.getErrorStream()).isEmpty();
    assertThat(tool.waitFor()).isZero();
  }

  @Test
  void aRingInUseIsDumpedUntilThePipeCloses() throws Exception {
    try (NvLog log = Sample.builder(Logs.ring(folder)).open()) {
      for (int number = 0; number < 5000; number++) {
        log.append(new byte[64]);
      }
      log.checkpoint(log.checkpointLsn(), Logs.bytes("puts the horizon in the header"));
      Process info = start(JAVA_HOME, "info", Logs.ring(folder));
      Process dump = start(MAVEN_JAVA_HOME, "dump", Logs.ring(folder));
      assertThat(dump.inputReader().readLine()).startsWith("4096 single");
      dump.getInputStream().close();
      assertThat(dump.waitFor()).isEqualTo(Exit.CLOSED_PIPE);
      assertThat(dump.getErrorStream()).isEmpty();
      assertThat(info.inputReader().lines()).anyMatch(line -> line.contains("in use"));
      assertThat(info.waitFor()).isZero();
    }
  }

  /** The JVM ends the same way on SIGINT, which a build in the background would ignore. */
  @Test
  void aSignalLeavesNoFileBehind() throws Exception {
    Process tool = start(MAVEN_JAVA_HOME, "probe", "--millis", 600_000, folder);
    try {
      assertThat(tool.errorReader().readLine()).contains("measuring");
      assertThat(folder).isNotEmptyDirectory();
    } finally {
      tool.toHandle().destroy();
    }
    assertThat(tool.waitFor()).isEqualTo(143);
    assertThat(tool.errorReader().lines()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  private static Process start(String javaHome, Object... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(javaHome, "bin", "java").toString());
    command.addAll(List.of("-jar", LIBRARY.resolveSibling("nvlog-cli.jar").toString()));
    Stream.of(args).forEach(arg -> command.add(arg.toString()));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("JAVA25_HOME", JAVA_HOME);
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA_(TOOL_)?OPTIONS"));
    return builder.start();
  }
}
