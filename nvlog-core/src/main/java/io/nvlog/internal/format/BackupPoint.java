package io.nvlog.internal.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A log as one backup found it, less its frames.
 *
 * <pre>
 *   0  u64  when it was taken, in milliseconds since 1970
 *   8       one copy of its superblock, up to the end of the checkpoint's state and the time marks
 * </pre>
 *
 * @param takenMillis every commit that was acknowledged by then is below the end
 * @param block the backup has every frame from its start up to its stable LSN
 */
public record BackupPoint(long takenMillis, Superblock block) {
  private static final int TAKEN = 0;
  private static final int BLOCK = 8;

  /** Returns the oldest frame that the log had. */
  public long firstLsn() {
    return block.start().frameLsn();
  }

  /** Returns the first LSN that the backup lacks. */
  public long endLsn() {
    return block.stableLsn();
  }

  /** Returns its bytes. */
  public byte[] encode() {
    byte[] fields = SuperblockLayout.encodeFields(block, 0);
    byte[] state = MarksLayout.stateAndMarks(block);
    byte[] bytes = new byte[BLOCK + SuperblockLayout.STATE_OFFSET + state.length];
    Bytes.putLong(bytes, TAKEN, takenMillis);
    System.arraycopy(fields, 0, bytes, BLOCK, fields.length);
    System.arraycopy(state, 0, bytes, BLOCK + SuperblockLayout.STATE_OFFSET, state.length);
    return bytes;
  }

  /** Reads the bytes of a file, which have passed their checksum. */
  public static BackupPoint decode(Path file, byte[] bytes) throws IOException {
    byte[] copy = Arrays.copyOfRange(bytes, BLOCK, BLOCK + SuperblockLayout.COPY_LENGTH);
    return new BackupPoint(
        Bytes.getLong(bytes, TAKEN), requireNonNull(SuperblockLayout.decode(file, copy)));
  }
}
