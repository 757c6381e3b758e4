package io.nvlog.example.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KillTest {
  @TempDir Path folder;

  @Test
  void aKillLosesNoOrderAndNoLine() throws Exception {
    List<String> before = run(1_000_000, "committed order 200", 137);
    int reported = Integer.parseInt(before.getLast().replace("committed order ", ""));
    assertThat(folder.resolve("derby.log")).content().contains("logs to ring");

    assertThat(run(1, "never printed", 0))
        .containsAnyOf(
            "found %d orders, %d lines".formatted(reported, 2 * reported),
            "found %d orders, %d lines".formatted(reported + 1, 2 * reported + 2));
  }

  private List<String> run(int orders, String killAt, int expectedStatus)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process shop =
        new ProcessBuilder(java, "-cp", classPath, Main.class.getName(), "" + folder, "" + orders)
            .redirectErrorStream(true)
            .start();
    List<String> printed = new ArrayList<>();
    try (var output = shop.inputReader()) {
      for (String line; (line = output.readLine()) != null; ) {
        printed.add(line);
        if (line.equals(killAt)) {
          shop.toHandle().destroyForcibly(); // unlike Process's own, leaves the pipe readable
        }
      }
      assertThat(shop.waitFor()).as("the status after %s", printed).isEqualTo(expectedStatus);
    } finally {
      shop.destroyForcibly();
    }
    return printed;
  }
}
