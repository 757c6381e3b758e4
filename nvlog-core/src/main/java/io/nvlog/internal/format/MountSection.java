package io.nvlog.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.nvlog.internal.medium.MountId;
import java.util.Optional;

/**
 * The {@link MountId} under a writer whose commits are only in the page cache, in section 2 of the
 * superblock: its u64 number, the u64 hash of the file, and its folder in ASCII.
 */
public final class MountSection {
  static final int TAG = 2;

  private static final int FOLDER = 2 * Long.BYTES;

  /** What a very long archive path has to leave for the sections that a log cannot do without. */
  private static final int RESERVED_ROOM = 64;

  private MountSection() {}

  /** Returns the mount that the last writer recorded, if it did. */
  public static Optional<MountId> of(Superblock block) {
    return Optional.ofNullable(block.extensions().sections().get(TAG))
        .filter(bytes -> bytes.length > FOLDER)
        .map(
            bytes ->
                new MountId(
                    new String(bytes, FOLDER, bytes.length - FOLDER, US_ASCII),
                    Bytes.getLong(bytes, 0),
                    Bytes.getLong(bytes, Long.BYTES)))
        .filter(mount -> mount.folder().matches("/sys/fs(/\\w[!-.0-~]*){2}"));
  }

  /** Returns a superblock that names a mount until its next run, unless it has no room for that. */
  public static Superblock addTo(Superblock block, MountId mount) {
    byte[] folder = mount.folder().getBytes(US_ASCII);
    byte[] bytes = new byte[FOLDER + folder.length];
    Bytes.putLong(bytes, 0, mount.number());
    Bytes.putLong(bytes, Long.BYTES, mount.file());
    System.arraycopy(folder, 0, bytes, FOLDER, folder.length);
    Superblock changed = block.withExtensions(block.extensions().with(TAG, bytes));
    return SuperblockLayout.spareRoom(changed) >= RESERVED_ROOM ? changed : block;
  }
}
