package io.nvlog.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Standard output and standard error. Every line is escaped here, so no caller can forget to.
 * Unlike {@code System.out}, it throws when its reader has gone or its disk is full.
 */
public final class Terminal {
  private final OutputStream out;
  private final OutputStream err;
  private final boolean unicode;

  /** Standard output cannot be written. */
  public static final class OutputFailedException extends IOException {
    private static final long serialVersionUID = 1;

    OutputFailedException(IOException cause) {
      super("cannot write the output: " + cause.getMessage(), cause);
    }

    /** Tells whether the reader has merely seen enough, as {@code head} does. */
    public boolean isClosedPipe() {
      return String.valueOf(getMessage()).contains("Broken pipe");
    }
  }

  /** Writes UTF-8 if {@code unicode}, and otherwise ASCII. */
  public Terminal(OutputStream out, OutputStream err, boolean unicode) {
    this.out = new BufferedOutputStream(out, 64 << 10);
    this.err = err;
    this.unicode = unicode;
  }

  /** Prints a line of the result. */
  public void print(String line) throws OutputFailedException {
    try {
      out.write(encode(line));
    } catch (IOException e) {
      throw new OutputFailedException(e);
    }
  }

  /** Passes on all that was printed. */
  public void flush() throws OutputFailedException {
    try {
      out.flush();
    } catch (IOException e) {
      throw new OutputFailedException(e);
    }
  }

  /** Prints a line of progress or an error. */
  public void tell(String line) {
    try {
      err.write(encode("nvlog: " + line));
      err.flush();
    } catch (IOException e) {
      // There is nowhere left to say so, and the exit code still tells.
    }
  }

  private byte[] encode(String line) {
    return (Escapes.line(line, unicode) + "\n").getBytes(UTF_8);
  }
}
