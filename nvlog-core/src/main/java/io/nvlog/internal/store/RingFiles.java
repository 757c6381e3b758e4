package io.nvlog.internal.store;

import static java.util.Objects.requireNonNull;

import io.nvlog.Medium;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.medium.Contents;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes, reads and blanks whole ring files and devices. */
public final class RingFiles {
  /** The capacity of a new file, unless its user gives one. */
  public static final long DEFAULT_CAPACITY = 64L << 20;

  private static final int HEADER_LENGTH = SuperblockLayout.HEADER_LENGTH;

  private static final int MAX_HEADER_READS = 100;

  /** Larger writes make larger folios, and a sync of a mapping writes whole folios. */
  private static final int CHUNK_LENGTH = 64 << 10;

  /** A write call and its sync look at every block of their folio, and so prefer small ones. */
  private static final int SHORT_CHUNK_LENGTH = 16 << 10;

  /** Stands in a device's first word while its header is being replaced. */
  private static final byte[] UNFINISHED = "NVLOG...".getBytes(StandardCharsets.US_ASCII);

  private RingFiles() {}

  /** The frames that a new ring is to hold. */
  @FunctionalInterface
  public interface Frames {
    /** Copies out the bytes from a {@linkplain io.nvlog.internal.format.Jumps#place place} on. */
    void load(long place, byte[] target, int from, int length) throws IOException;
  }

  /** Checks a capacity that a user gave, and rounds it up. */
  public static long checkedCapacity(long bytes) {
    if (bytes < Superblock.MIN_CAPACITY || bytes > Superblock.MAX_CAPACITY) {
      throw new IllegalArgumentException(
          "the capacity must be from %d (1 MiB) to %d (16 TiB) bytes, and is %d"
              .formatted(Superblock.MIN_CAPACITY, Superblock.MAX_CAPACITY, bytes));
    }
    return LimitWord.roundUp(bytes);
  }

  /** Returns the capacity of a new file. */
  public static long capacityOfFile(long wanted) {
    return wanted == 0 ? DEFAULT_CAPACITY : wanted;
  }

  /** Returns the size of a file with a ring of this capacity. Format 1 had no claim page. */
  public static long fileSize(long capacity) {
    return ClaimPage.offsetInFile(capacity) + ClaimPage.LENGTH;
  }

  /** Returns the capacity of a new log on a device. */
  public static long capacityOfDevice(Path file, Device device, long wanted)
      throws TooLargeException {
    long room = (device.size() - HEADER_LENGTH) & -LimitWord.GRAIN;
    long needed = Math.max(wanted, Superblock.MIN_CAPACITY);
    if (needed > room) {
      throw new TooLargeException(
          file, "the device has room for a capacity of " + room + " bytes, not " + needed);
    }
    return wanted == 0 ? Math.min(room, Superblock.MAX_CAPACITY) : wanted;
  }

  /** As {@link #write}, for a new log that is about to be opened on a medium. */
  public static void create(Disk disk, Path file, Superblock block, Medium medium)
      throws IOException {
    boolean usesWriteCalls = medium == Medium.FILE || medium == Medium.AUTO;
    write(disk, file, block, null, usesWriteCalls ? SHORT_CHUNK_LENGTH : CHUNK_LENGTH);
  }

  /**
   * Writes the file of a closed log, atomically. Every block is written, so that no commit has to
   * allocate one.
   *
   * @param frames what has its frames, by their places, unless it has none
   */
  public static void write(Disk disk, Path file, Superblock block, @Nullable Frames frames)
      throws IOException {
    write(disk, file, block, frames, CHUNK_LENGTH);
  }

  private static void write(
      Disk disk, Path file, Superblock block, @Nullable Frames frames, int chunkLength)
      throws IOException {
    long capacity = block.capacity();
    long start = block.ringStart();
    disk.publish(
        file,
        fileSize(capacity),
        output -> {
          output.write(SuperblockLayout.encodeHeader(block), HEADER_LENGTH);
          byte[] filler = filler();
          byte[] chunk = new byte[CHUNK_LENGTH];
          for (long offset = 0; offset < capacity; ) {
            long lsn = start + Math.floorMod(offset - start, capacity);
            boolean used = frames != null && lsn < block.stableLsn();
            long stretch = (used ? block.stableLsn() : start + capacity) - lsn;
            long inChunk = chunkLength - offset % chunkLength; // only aligned writes make folios
            int length = (int) Math.min(inChunk, Math.min(stretch, capacity - offset));
            if (used) {
              requireNonNull(frames).load(lsn, chunk, 0, length);
            }
            output.write(used ? chunk : filler, length);
            offset += length;
          }
          output.write(filler, ClaimPage.LENGTH);
        });
  }

  /** No page of it is all zeros, so {@link Device#allocate} need not write it again. */
  private static byte[] filler() {
    byte[] filler = new byte[CHUNK_LENGTH];
    for (int page = 0; page < CHUNK_LENGTH; page += LimitWord.GRAIN) {
      filler[page] = 1;
    }
    return filler;
  }

  /** Reads and checks the header of a ring. */
  public static Header readHeader(Path file, Contents device) throws IOException {
    if (device.size() < HEADER_LENGTH) {
      if (SuperblockLayout.hasMagic(firstBytes(device, Long.BYTES))) {
        throw new LogDamagedException(file, 0, "the file is cut short inside its header");
      }
      throw new LogFormatException(
          file,
          device.size() == 0
              ? "the file is empty, and so is not a log; delete it to create one there, or, for a"
                  + " bind mount, create the log first and mount that"
              : "this is not an nvlog file");
    }
    Header header = decodeSettled(file, device);
    long size = HEADER_LENGTH + header.superblock().capacity();
    if (device.size() < size) {
      throw new LogDamagedException(
          file,
          header.superblock().headLsn(),
          "the file is cut short: it has " + device.size() + " of " + size + " bytes");
    }
    return header;
  }

  /** A writer may be changing both copies meanwhile, so damage counts once two reads agree. */
  private static Header decodeSettled(Path file, Contents device) throws IOException {
    byte[][] copies = readCopies(device);
    for (int reads = 1; ; reads++) {
      try {
        return SuperblockLayout.decodeCopies(file, copies);
      } catch (LogDamagedException e) {
        byte[][] earlier = copies;
        copies = readCopies(device);
        if (reads == MAX_HEADER_READS || Arrays.deepEquals(copies, earlier)) {
          throw e;
        }
      }
    }
  }

  private static byte[][] readCopies(Contents device) throws IOException {
    return new byte[][] {readCopy(device, 0), readCopy(device, SuperblockLayout.COPY_LENGTH)};
  }

  /** Reads only the part that is in use, which is a sixteenth of the copy in most logs. */
  private static byte[] readCopy(Contents device, long offset) throws IOException {
    byte[] start = new byte[SuperblockLayout.STATE_OFFSET];
    device.load(offset, start, 0, start.length);
    int length = SuperblockLayout.usedLength(start);
    if (length == start.length) {
      return start;
    }
    byte[] copy = Arrays.copyOf(start, length);
    device.load(offset + start.length, copy, start.length, length - start.length);
    return copy;
  }

  /** Tells whether a device holds nothing, neither a log nor anyone else's data. */
  public static boolean isBlank(Device device) throws IOException {
    byte[] word = firstBytes(device, Long.BYTES);
    return Arrays.equals(word, UNFINISHED)
        || (isZero(word) && isZero(firstBytes(device, HEADER_LENGTH)));
  }

  private static boolean isZero(byte[] bytes) {
    return Arrays.equals(bytes, new byte[bytes.length]);
  }

  /** Replaces a device's header. A crash leaves the old one, the new one, or a blank device. */
  public static void replaceHeader(Device device, byte[] header) throws IOException {
    device.store(0, UNFINISHED, 0, Long.BYTES);
    device.fence();
    device.store(Long.BYTES, header, Long.BYTES, HEADER_LENGTH - Long.BYTES);
    device.fence();
    // No fence: a blank device stays blank without this word, and an open persists the header.
    device.store(0, header, 0, Long.BYTES);
  }

  private static byte[] firstBytes(Contents device, int length) throws IOException {
    byte[] bytes = new byte[length];
    device.load(0, bytes, 0, (int) Math.min(length, device.size()));
    return bytes;
  }
}
