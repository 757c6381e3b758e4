package io.nvlog.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** How a command ended, and all that it printed. */
public record Ending(int status, String output) {
  /** Runs a command in this JVM. */
  public static Ending of(String... arguments) {
    // A benchmark that runs meanwhile must not fail the tests.
    System.setProperty("jmh.ignoreLock", "true");
    PrintStream out = System.out;
    PrintStream err = System.err;
    var printed = new ByteArrayOutputStream();
    var capture = new PrintStream(printed, true, UTF_8);
    System.setOut(capture);
    System.setErr(capture);
    try {
      return new Ending(Main.run(arguments), printed.toString(UTF_8));
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
  }

  /** Checks that it succeeded, and returns what it printed. */
  public String outputOfSuccess() {
    assertThat(status).as(output).isZero();
    return output;
  }
}
