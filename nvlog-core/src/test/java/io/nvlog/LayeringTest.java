package io.nvlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Dependencies point one way, as docs/architecture.md says. */
class LayeringTest {
  private static final List<String> TOP_DOWN =
      List.of(
          "log",
          "backup",
          "follow",
          "recovery",
          "store",
          "persist",
          "ring",
          "format",
          "medium",
          "libpmem",
          "monitor");
  private static final Pattern INTERNAL = Pattern.compile("io\\.nvlog\\.internal\\.(\\w+)");

  @Test
  void eachLayerUsesOnlyThoseBelowIt() throws IOException {
    Path internal = Path.of("src/main/java/io/nvlog/internal");
    assertThat(internal.toFile().list()).containsExactlyInAnyOrderElementsOf(TOP_DOWN);
    for (int layer = 0; layer < TOP_DOWN.size(); layer++) {
      assertThat(layersUsedIn(internal.resolve(TOP_DOWN.get(layer))))
          .as("the layers that %s uses", TOP_DOWN.get(layer))
          .isSubsetOf(TOP_DOWN.subList(layer, TOP_DOWN.size()));
    }
  }

  private static Set<String> layersUsedIn(Path folder) throws IOException {
    Set<String> used = new HashSet<>();
    try (DirectoryStream<Path> sources = Files.newDirectoryStream(folder)) {
      for (Path source : sources) {
        INTERNAL.matcher(Files.readString(source)).results().forEach(use -> used.add(use.group(1)));
      }
    }
    return used;
  }
}
