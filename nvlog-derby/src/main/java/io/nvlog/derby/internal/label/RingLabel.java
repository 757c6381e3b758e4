package io.nvlog.derby.internal.label;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says whose a ring is. It is stored as the state of the ring's checkpoints.
 *
 * <pre>
 * big-endian: 0 magic "NVDR"   4 version (1)   5 in use (1)   6 attachment id (16)   22 folder, UTF-8
 * </pre>
 *
 * @param folder the database's folder, as text, since a reader in another locale may be unable to
 *     make a path of it
 * @param attachmentId new each time that a database starts to use the ring, and the same in its
 *     mark
 * @param inUse whether the ring may hold commits that its database's log files lack
 */
public record RingLabel(String folder, UUID attachmentId, boolean inUse) {
  private static final int MAGIC = 0x4e564452;
  private static final byte VERSION = 1;
  private static final int FOLDER_OFFSET = 22;

  public RingLabel(Path owner, UUID attachmentId, boolean inUse) {
    this(owner.toString(), attachmentId, inUse);
  }

  /** Returns null for anything but a label of this version. */
  public static @Nullable RingLabel decode(byte[] state) {
    ByteBuffer in = ByteBuffer.wrap(state);
    if (state.length < FOLDER_OFFSET || in.getInt() != MAGIC || in.get() != VERSION) {
      return null;
    }
    boolean inUse = in.get() != 0;
    var attachmentId = new UUID(in.getLong(), in.getLong());
    return new RingLabel(UTF_8.decode(in).toString(), attachmentId, inUse);
  }

  public Path owner() {
    return Path.of(folder);
  }

  public byte[] encode() {
    byte[] name = folder.getBytes(UTF_8);
    byte[] state = new byte[FOLDER_OFFSET + name.length];
    ByteBuffer.wrap(state)
        .putInt(MAGIC)
        .put(VERSION)
        .put((byte) (inUse ? 1 : 0))
        .putLong(attachmentId.getMostSignificantBits())
        .putLong(attachmentId.getLeastSignificantBits())
        .put(name);
    return state;
  }

  public RingLabel withInUse(boolean nowInUse) {
    return new RingLabel(folder, attachmentId, nowInUse);
  }
}
