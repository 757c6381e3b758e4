package io.nvlog.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the build of the examples and the two stores cannot notice by itself. */
class ProjectsTest {
  private static final Path EXAMPLES = Snippet.ROOT.resolve("src/examples");

  static List<Path> projects() throws IOException {
    try (Stream<Path> folders = Files.list(EXAMPLES)) {
      return Stream.concat(
              folders.filter(folder -> Files.exists(folder.resolve("pom.xml"))),
              Stream.of(EXAMPLES.resolve("../narayana"), EXAMPLES.resolve("../raft")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("projects")
  void isBuiltAgainstThisVersionAndStandsAlone(Path project) {
    String name = project.getFileName().toString();
    assertThat(EXAMPLES.resolve("pom.xml")).content().contains(name + "</module>");
    assertThat(project.resolve("pom.xml"))
        .content()
        .contains("<nvlog.version>" + System.getProperty("nvlog.version") + "<")
        .doesNotContain("<parent>");
  }

  @ParameterizedTest
  @MethodSource("projects")
  void usesOnlyTheExportedApi(Path project) throws IOException {
    try (Stream<Path> files = Files.walk(project.resolve("src/main"))) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(source -> assertThat(source).content().doesNotContain("io.nvlog.internal"));
    }
  }
}
