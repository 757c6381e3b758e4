package io.nvlog.bench.scenario;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.bench.support.ChildJvm;
import io.nvlog.bench.support.Payloads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A child JVM that fills a new log and dies without closing it. */
final class CrashingWriter {
  private CrashingWriter() {}

  /** Leaves a crashed log with at least {@code logBytes} in it, and returns how many commits. */
  static long run(Path file, long logBytes, int size) throws IOException, InterruptedException {
    var arguments = List.of(file.toString(), Long.toString(logBytes), Integer.toString(size));
    try (var child = ChildJvm.start(CrashingWriter.class, List.of(), arguments)) {
      return child.result(Long.class);
    }
  }

  /** Returns the size of the ring that holds this much log. */
  static long capacityFor(long logBytes) {
    return logBytes + logBytes / 4 + (1 << 20);
  }

  public static void main(String[] args) throws IOException {
    ChildJvm.haltWithParent();
    long logBytes = Long.parseLong(args[1]);
    byte[] payload = Payloads.of(Integer.parseInt(args[2]));
    NvLog log =
        NvLog.builder(Path.of(args[0]))
            .capacity(capacityFor(logBytes))
            .medium(Medium.PAGE_CACHE) // the quickest way to fill it; the format is the same
            .open();
    long commits = 0;
    for (long end = log.endLsn() + logBytes; log.endLsn() < end; commits++) {
      log.append(payload);
    }
    log.flush();
    ChildJvm.answer(commits);
  }
}
