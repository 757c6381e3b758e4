package io.nvlog.cli;

import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.hostile.TappedHost;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Makes small logs for the tool, and harms them. */
final class Sample {
  private Sample() {}

  /** Returns a builder whose log never syncs, and whose timer never moves the horizon. */
  static NvLogBuilder builder(Path ring) {
    return new BuilderImpl(ring, TappedHost.withoutSyncs())
        .capacity(Logs.MIB)
        .medium(Medium.PAGE_CACHE)
        .flushInterval(Duration.ofHours(1));
  }

  /** Writes a closed log of one-record transactions, and returns their LSNs. */
  static long[] singles(Path ring, String... texts) throws IOException {
    try (NvLog log = builder(ring).open()) {
      return append(log, texts);
    }
  }

  static long[] append(NvLog log, String... texts) throws IOException {
    long[] lsns = new long[texts.length];
    for (int i = 0; i < texts.length; i++) {
      lsns[i] = log.append(Logs.bytes(texts[i]));
    }
    return lsns;
  }

  /** Writes a closed log whose kept archive has each text in a segment of its own. */
  static long[] archived(Path ring, Path archive, String... texts) throws IOException {
    try (NvLog log = builder(ring).archiveTo(archive).keepArchive(true).open()) {
      long[] lsns = new long[texts.length];
      for (int i = 0; i < texts.length; i++) {
        lsns[i] = log.append(Logs.bytes(texts[i]));
        log.archiveNow();
      }
      return lsns;
    }
  }

  static List<Path> segments(Path archive) throws IOException {
    try (Stream<Path> files = Files.list(archive)) {
      return files.filter(file -> file.toString().endsWith(".nvseg")).sorted().toList();
    }
  }

  static List<LogRecord> replay(Path ring) throws IOException {
    try (NvLog log = builder(ring).openMode(OpenMode.READ_ONLY).open()) {
      return Logs.replayed(log);
    }
  }

  static List<String> texts(Path ring) throws IOException {
    return replay(ring).stream().map(Logs::text).toList();
  }

  /** Changes a byte that the check of the frame at an LSN covers. */
  static void harm(Path ring, long lsn) throws IOException {
    RingBytes.flip(ring, RingBytes.offsetOf(lsn) + 8);
  }
}
