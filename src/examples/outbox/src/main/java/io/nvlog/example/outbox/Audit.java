package io.nvlog.example.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.LogRecord;
import io.nvlog.LogTail;
import io.nvlog.NvLog;
import io.nvlog.error.LogTruncatedException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A process of its own that prints every event. The service does not know that it runs. */
public final class Audit {
  private Audit() {}

  /** Follows the outbox in the folder {@code args[0]}, until it is stopped. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path ring = Outbox.ringIn(Path.of(args[0]));
    long position = 0;
    while (true) {
      try (LogTail tail = NvLog.follow(ring, position)) {
        while (true) {
          tail.poll(Duration.ofMinutes(1), Audit::print);
        }
      } catch (LogTruncatedException e) {
        System.err.println("some events were trimmed before the audit saw them: " + e.getMessage());
        position = e.firstLsn();
      }
    }
  }

  private static void print(LogRecord event) {
    System.out.println("audit: " + new String(event.toByteArray(), UTF_8));
  }
}
