package io.nvlog.cli.output;

import io.nvlog.LogRecord;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The two forms of a line for a committed record. */
public final class RecordLines {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private RecordLines() {}

  /** Returns a line for people. */
  public static String text(LogRecord record, Instant time, int maxBytes) {
    byte[] shown = shown(record, maxBytes);
    return "%s %d commit=%d length=%d %s%s"
        .formatted(
            TIME.format(time),
            record.lsn(),
            record.commitLsn(),
            record.length(),
            Escapes.bytes(shown, 0, shown.length),
            shown.length < record.length() ? "..." : "");
  }

  /** Returns a line for programs. */
  public static String json(LogRecord record, Instant time, int maxBytes) {
    Json object =
        new Json("record")
            .with("lsn", record.lsn())
            .with("tx", record.transactionId())
            .with("commitLsn", record.commitLsn())
            .with("endsTransaction", record.endsTransaction())
            .with("time", TIME.format(time));
    FrameLines.addPayload(object, record.length(), shown(record, maxBytes));
    return object.toString();
  }

  private static byte[] shown(LogRecord record, int maxBytes) {
    byte[] shown = new byte[Math.min(record.length(), maxBytes)];
    record.asByteBuffer().get(shown);
    return shown;
  }
}
