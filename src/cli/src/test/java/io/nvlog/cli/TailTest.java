package io.nvlog.cli;

import static io.nvlog.testing.Logs.bytes;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class TailTest {
  @TempDir Path folder;

  private static List<Object> texts(Object... args) {
    return Tool.run(args).exits(Exit.OK).all("record").stream()
        .map(line -> line.get("text"))
        .toList();
  }

  @Test
  void itPrintsTheLastCommitsOfAnOpenLogOrThoseFromAPositionOrATime() throws Exception {
    Path ring = ring(folder);
    try (NvLog log = small(folder, Medium.FILE).open()) {
      assertThat(texts("tail", ring, "--json")).isEmpty();
      List<Long> lsns = new ArrayList<>();
      for (int i = 0; i < 30; i++) {
        lsns.add(log.append(bytes("order " + i)));
        try (Transaction aborted = log.begin()) {
          aborted.append(new byte[5000]);
        }
      }
      assertThat(texts("tail", ring, "--json")).hasSize(10).startsWith("order 20");
      assertThat(texts("tail", ring, "--json", "-n", 99)).hasSize(30);
      assertThat(texts("tail", ring, "--json", "-n", 0)).isEmpty();
      assertThat(texts("tail", ring, "--json", "--from", lsns.get(27) + 1))
          .containsExactly("order 28", "order 29");
      assertThat(texts("tail", ring, "--json", "--since", "2001-01-01 9:00")).hasSize(30);
      assertThat(Tool.run("tail", ring, "-n", 1).out())
          .matches("\\S+Z %d commit=%<d length=8 \"order 29\"\n".formatted(lsns.getLast()));

      log.checkpoint(lsns.get(29));
      assertThat(texts("tail", ring, "--json", "--from", 0)).containsExactly("order 29");
      Tool.run("tail", ring, "--from", 4096).fails(Exit.FAILED, "starts at LSN " + lsns.get(29));
      Tool.run("tail", ring, "--from", 1L << 40).fails(Exit.USAGE, "beyond the log");
      Tool.run("tail", ring, "--from", 0, "-n", 1).fails(Exit.USAGE, "only one of");
    }
    assertThat(texts("tail", ring, "--json", "--since", "2999-01-01 9:00")).isEmpty();
    Tool.run("tail", folder.resolve("none")).fails(Exit.FAILED, "no such file");
  }

  @Test
  @Timeout(60)
  void itFollowsAndPassesEachLineOnAtOnce() throws Exception {
    var out = new ByteArrayOutputStream();
    var terminal = new Terminal(out, OutputStream.nullOutputStream(), true);
    try (NvLog log = small(folder).open()) {
      String[] args = {"tail", "--follow", ring(folder).toString()};
      Thread tool = Thread.ofPlatform().start(() -> Main.run(terminal, Tool.DISK, args));
      try {
        for (String text : List.of("first", "second")) {
          log.append(bytes(text));
          while (!out.toString(UTF_8).contains(text)) {
            Thread.sleep(5);
          }
        }
      } finally {
        tool.interrupt();
        tool.join();
      }
    }
    assertThat(out.toString(UTF_8)).hasLineCount(2);
  }
}
