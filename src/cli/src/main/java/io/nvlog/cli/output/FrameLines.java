package io.nvlog.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.Jumps;
import java.util.Arrays;
import java.util.Base64;

/** The two forms of a line in a dump, for a frame or for the current record of a batch. */
public final class FrameLines {
  private static final int REPLACEMENT_CHARACTER = 0xfffd;

  private FrameLines() {}

  /** Returns a line for people. */
  public static String text(FrameCursor frame, boolean dropped, int maxBytes) {
    FrameType type = frame.type();
    String name = nameOf(frame);
    StringBuilder line = new StringBuilder().append(frame.recordLsn()).append(' ').append(name);
    line.repeat(' ', FrameType.COMPENSATION.name().length() - name.length());
    if (type == FrameType.GAP) {
      return line.append(" to=").append(frame.endLsn()).toString();
    }
    line.append(" tx=").append(frame.transactionId());
    if (type.takesBack()) {
      line.append(" back-to=").append(frame.undoNextLsn());
    }
    if (dropped) {
      line.append(" DROPPED");
    }
    if (hasPayload(type)) {
      int shown = Math.min(frame.payloadLength(), maxBytes);
      line.append(" length=").append(frame.payloadLength()).append(' ');
      line.append(Escapes.bytes(frame.bytes(), frame.payloadOffset(), shown));
      line.append(shown < frame.payloadLength() ? "..." : "");
    }
    return line.toString();
  }

  /** Returns a line for programs. */
  public static String json(FrameCursor frame, boolean dropped, int maxBytes) {
    FrameType type = frame.type();
    if (type == FrameType.GAP) {
      return new Json(nameOf(frame))
          .with("fromLsn", frame.lsn())
          .with("toLsn", frame.endLsn())
          .toString();
    }
    Json object =
        new Json("frame")
            .with("lsn", frame.recordLsn())
            .with("type", type)
            .with("tx", frame.transactionId())
            .with("previousLsn", frame.previousLsn())
            .with("dropped", dropped);
    if (type.takesBack()) {
      object.with("backToLsn", frame.undoNextLsn());
    }
    if (type == FrameType.BATCH) {
      object.with("commitLsn", frame.lastRecordLsn());
    }
    if (hasPayload(type)) {
      int from = frame.payloadOffset();
      byte[] shown =
          Arrays.copyOfRange(frame.bytes(), from, from + Math.min(frame.payloadLength(), maxBytes));
      addPayload(object, frame.payloadLength(), shown);
    }
    return object.toString();
  }

  /** Adds the length of a payload, and the part of it that is shown. */
  static void addPayload(Json object, int length, byte[] shown) {
    object.with("length", length);
    object.with("payload", Base64.getEncoder().encodeToString(shown));
    // Only what is harmless, because "jq -r" takes the escapes off again.
    String text = new String(shown, UTF_8);
    if (text.codePoints().allMatch(c -> c != REPLACEMENT_CHARACTER && Escapes.isVisible(c))) {
      object.with("text", text);
    }
  }

  /** A cursor shows the jump of a restore as a vast gap. */
  private static String nameOf(FrameCursor frame) {
    return frame.endLsn() - frame.lsn() >= Jumps.MIN_LENGTH ? "jump" : Json.word(frame.type());
  }

  private static boolean hasPayload(FrameType type) {
    return type.isRecord() || type == FrameType.COMPENSATION;
  }
}
