package io.nvlog.derby.internal.drain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Stores the {@link Mark}. Writes alternate between two slots, so a torn one leaves the mark before
 * it, which is the last that anything relied on.
 *
 * <pre>
 * A slot is 8 KiB, big-endian:
 *  0 magic "NVDM"     4 CRC32C of all that follows
 *  8 version (2)     10 name length (2)    12 open (1)   13 kept up (1)   14 half allocations (2)
 * 16 sequence        24 attachment id (16)
 * 40 map's start LSN 48 map's first file   56 map's span
 * 64 LSN             72 end instant        80 LSN that the ring reaches
 * 88 each half allocation's transaction and instant, then the ring's name in UTF-8
 * </pre>
 */
public final class MarkFile implements Closeable {
  public static final String NAME = "nvlog.mark";

  private static final int MAGIC = 0x4e56444d;
  private static final short VERSION = 1;
  private static final int SLOT_LENGTH = 8192;
  private static final int CRC_OFFSET = 4;
  private static final int VERSION_OFFSET = 8;
  private static final int NAME_LENGTH_OFFSET = 10;
  private static final int OPEN_OFFSET = 12;
  private static final int KEPT_UP_OFFSET = 13;
  private static final int HALVES_COUNT_OFFSET = 14;
  private static final int SEQUENCE_OFFSET = 16;
  private static final int HALVES_OFFSET = 88;
  private static final int HALF_LENGTH = 2 * Long.BYTES;

  /** What fits beside the longest path. It takes that many threads, each in mid-allocation. */
  private static final int MAX_HALVES = 250;

  private final LogFolder folder;
  private final Storage.Output file;
  private long sequence;

  private MarkFile(LogFolder folder, Storage.Output file, long sequence) {
    this.folder = folder;
    this.file = file;
    this.sequence = sequence;
  }

  /** Returns the newest mark, or null if there is no file or nothing valid in it. */
  public static @Nullable Mark read(LogFolder folder) throws IOException, StandardException {
    ByteBuffer slot = newestSlot(folder);
    if (slot == null) {
      return null;
    }
    if (slot.getShort(VERSION_OFFSET) != VERSION) {
      throw Refusals.refused(
          "A newer version of nvlog wrote %s. Boot the database with that version."
              .formatted(path(folder)));
    }
    slot.position(SEQUENCE_OFFSET + Long.BYTES);
    var attachmentId = new UUID(slot.getLong(), slot.getLong());
    var map = new FileMap(slot.getLong(), slot.getLong(), (int) slot.getLong());
    long lsn = slot.getLong();
    long endInstant = slot.getLong();
    long ringReachesLsn = slot.getLong();
    Map<Long, Long> halves = new HashMap<>();
    for (int left = slot.getChar(HALVES_COUNT_OFFSET); left > 0; left--) {
      halves.put(slot.getLong(), slot.getLong());
    }
    String ringName = UTF_8.decode(slot).toString();
    boolean open = slot.get(OPEN_OFFSET) != 0;
    boolean keptUp = slot.get(KEPT_UP_OFFSET) != 0;
    return new Mark(
        open, keptUp, attachmentId, ringName, map, lsn, endInstant, ringReachesLsn, halves);
  }

  /** Opens the file, or creates it. */
  public static MarkFile open(LogFolder folder) throws IOException {
    ByteBuffer newest = newestSlot(folder);
    long sequence = newest == null ? 0 : newest.getLong(SEQUENCE_OFFSET);
    return new MarkFile(folder, folder.storage().open(path(folder)), sequence);
  }

  public static boolean exists(LogFolder folder) {
    return Files.exists(path(folder));
  }

  public static void delete(LogFolder folder) throws IOException {
    Files.deleteIfExists(path(folder));
  }

  /** Tells whether the file has no valid mark yet. */
  boolean isBlank() {
    return sequence == 0;
  }

  /** Returns once the mark is on stable storage. */
  public void write(Mark mark) throws IOException {
    byte[] name = mark.ringName().getBytes(UTF_8);
    var halves = mark.halfAllocations().entrySet().stream().limit(MAX_HALVES).toList();
    byte[] bytes = new byte[length(halves.size(), name.length)];
    sequence++;
    ByteBuffer slot = ByteBuffer.wrap(bytes).putInt(MAGIC).putInt(0).putShort(VERSION);
    slot.putShort((short) name.length).put((byte) (mark.open() ? 1 : 0));
    slot.put((byte) (mark.keptUp() ? 1 : 0));
    slot.position(HALVES_COUNT_OFFSET).putShort((short) halves.size()).putLong(sequence);
    slot.putLong(mark.attachmentId().getMostSignificantBits());
    slot.putLong(mark.attachmentId().getLeastSignificantBits());
    slot.putLong(mark.map().startLsn()).putLong(mark.map().firstFile()).putLong(mark.map().span());
    slot.putLong(mark.lsn()).putLong(mark.endInstant()).putLong(mark.ringReachesLsn());
    halves.forEach(half -> slot.putLong(half.getKey()).putLong(half.getValue()));
    slot.put(name);
    slot.putInt(CRC_OFFSET, checksum(slot));
    file.write(sequence % 2 * SLOT_LENGTH, bytes, bytes.length);
    folder.sync(file);
  }

  /**
   * Writes both slots. For a mark that closes the ring or opens it: were damage to bring back the
   * one before, a recovery would cut away good log, or pass the ring over.
   */
  public void writeBoth(Mark mark) throws IOException {
    write(mark);
    write(mark);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static Path path(LogFolder folder) {
    return folder.path().resolve(NAME);
  }

  private static @Nullable ByteBuffer newestSlot(LogFolder folder) throws IOException {
    if (!exists(folder)) {
      return null;
    }
    byte[] bytes = Arrays.copyOf(Files.readAllBytes(path(folder)), 2 * SLOT_LENGTH);
    ByteBuffer newest = null;
    for (int offset = 0; offset < bytes.length; offset += SLOT_LENGTH) {
      ByteBuffer slot = ByteBuffer.wrap(bytes).slice(offset, SLOT_LENGTH);
      int length = length(slot.getChar(HALVES_COUNT_OFFSET), slot.getChar(NAME_LENGTH_OFFSET));
      slot.limit(Math.min(SLOT_LENGTH, length));
      boolean valid = slot.getInt(0) == MAGIC && slot.getInt(CRC_OFFSET) == checksum(slot);
      if (valid
          && (newest == null || slot.getLong(SEQUENCE_OFFSET) > newest.getLong(SEQUENCE_OFFSET))) {
        newest = slot;
      }
    }
    return newest;
  }

  private static int length(int halves, int nameLength) {
    return HALVES_OFFSET + halves * HALF_LENGTH + nameLength;
  }

  private static int checksum(ByteBuffer slot) {
    var crc = new CRC32C();
    crc.update(slot.slice(VERSION_OFFSET, slot.limit() - VERSION_OFFSET));
    return (int) crc.getValue();
  }
}
