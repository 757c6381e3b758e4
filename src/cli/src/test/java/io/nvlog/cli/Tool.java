package io.nvlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.nvlog.cli.output.Terminal;
import io.nvlog.hostile.TappedHost;
import io.nvlog.internal.medium.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One run of the tool in this JVM. Every run is checked for output that is not plain lines. */
record Tool(int exit, String out, String err) {
  static final Disk DISK = TappedHost.withoutSyncs().disk();

  static Tool run(Object... args) {
    return runOn(DISK, args);
  }

  static Tool runOn(Disk disk, Object... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
    int exit = Main.run(new Terminal(out, err, true), disk, words);
    Tool run = new Tool(exit, out.toString(UTF_8), err.toString(UTF_8));
    assertThat(run.out + run.err).doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\n]]");
    assertThat(run.err).doesNotContain("internal error");
    return run;
  }

  Tool exits(int code) {
    assertThat(exit).as("the exit code after%n%s%s", out, err).isEqualTo(code);
    return this;
  }

  /** Requires an error of one line. */
  void fails(int code, String reason) {
    assertThat(exits(code).err).startsWith("nvlog: ").contains(reason).hasLineCount(1);
  }

  /** Parses every line as JSON, and returns the objects of a kind. */
  List<Map<String, Object>> all(String kind) {
    return out.lines().map(Tool::parse).filter(line -> line.get("kind").equals(kind)).toList();
  }

  Map<String, Object> one(String kind) {
    List<Map<String, Object>> found = all(kind);
    assertThat(found).as(out + err).hasSize(1);
    return found.getFirst();
  }

  List<Long> numbers(String kind, String key) {
    return all(kind).stream().map(line -> number(line, key)).toList();
  }

  static long number(Map<String, Object> object, String key) {
    return ((Number) object.get(key)).longValue();
  }

  private static Map<String, Object> parse(String line) {
    try {
      return JSON.std.mapFrom(line);
    } catch (IOException e) {
      throw new UncheckedIOException(line, e);
    }
  }
}
