package io.nvlog.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The Java in the manual, taken from the Markdown itself. */
class SnippetsTest {
  @TempDir Path folder;

  static List<Snippet> guide() throws IOException {
    List<Snippet> all = new ArrayList<>();
    for (String page :
        List.of(
            "docs/library.md",
            "docs/readers.md",
            "docs/backup.md",
            "docs/derby.md",
            "docs/engines.md",
            "docs/narayana.md",
            "docs/raft.md")) {
      List<Snippet> snippets = Snippet.allIn(page);
      assertThat(snippets).as(page).isNotEmpty();
      all.addAll(snippets);
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource("guide")
  void compiles(Snippet snippet) throws IOException {
    assertThat(snippet.compile(Surroundings.class, folder))
        .as("errors; a name that is left to the reader belongs in Surroundings.java")
        .isEmpty();
  }

  @Test
  void theReadmeRunsAsItStandsAndItsSecondRunReplaysTheFirst() throws Exception {
    List<String> replayed = new ArrayList<>();
    for (Snippet snippet : Snippet.allIn("README.md")) {
      Path home = Files.createDirectory(folder.resolve("line" + snippet.line()));
      assertThat(snippet.compile(Object.class, home)).isEmpty();
      List<String> first = run(home);
      run(home).stream()
          .filter(line -> !first.contains(line) && snippet.code().contains('"' + line + '"'))
          .forEach(replayed::add);
    }
    assertThat(replayed).as("strings of a snippet that only its second run prints").isNotEmpty();
  }

  @Test
  void aMistakeIsReportedAtItsLineInThePage() throws IOException {
    String markdown = "Text\n\n- item\n\n  ```java\n  log.flush();\n  log.flash();\n  ```\n";
    assertThat(Snippet.allIn("page.md", markdown).getFirst().compile(Surroundings.class, folder))
        .singleElement()
        .asString()
        .startsWith("page.md:7: cannot find symbol");
  }

  private static List<String> run(Path home) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--class-path=." + File.pathSeparator + System.getProperty("java.class.path"),
                "Example")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .start();
    try (var output = process.inputReader()) {
      List<String> lines = output.lines().toList();
      assertThat(process.waitFor()).as("the status after %s", lines).isZero();
      return lines;
    }
  }
}
