package io.nvlog.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.format.Superblock.Checkpoint;
import io.nvlog.internal.format.Superblock.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a superblock. A ring file starts with two copies of 64 KiB, and then the ring.
 *
 * <pre>
 *     0  8 bytes  "NVLOG", CR, LF, ^Z
 *     8  u32  CRC32C of bytes 12 to 4032     (magic, checksum and version never move)
 *    12  u32  format version
 *    16  u64  sequence: the higher valid copy counts
 *    24  24 bytes  identity: id and salt
 *    48  u64  capacity
 *    56  u64  head
 *    64  u64  stable LSN
 *    72  u64  checkpoint
 *    80  u64  oldest frame needed
 *    88  u64  boot id
 *    96  u64  file identity
 *   104  u32  at a hole: 0 closed, 1 stop, 2 step over, 3 step over on the same boot,
 *             4 stop, and commits were not synced, 5 step over what a writer had claimed
 *   108  u32  1 if the archive is kept
 *   112  u32  length of the checkpoint's state
 *   116  u32  CRC32C of that state
 *   120  u32  length of the archive's path
 *   124  u32  required features
 *   128       that path, in UTF-8, and then the sections of {@link Extensions}
 *  4032  u64  the {@link LimitWord}, which changes by itself
 *  4040       in the first copy, the mark of a writer that is running; never synced
 *  4096       the checkpoint's state, and then the rest of the time marks ({@link MarksLayout})
 * </pre>
 */
public final class SuperblockLayout {
  /** The format version that this release writes, in rings and archives. */
  public static final int VERSION = 2;

  /** The bytes of one copy. */
  public static final int COPY_LENGTH = 64 << 10;

  /** The bytes before the ring. */
  public static final int HEADER_LENGTH = 2 * COPY_LENGTH;

  /** Where a copy has its sequence number, which every change raises. */
  public static final int SEQUENCE = 16;

  /** Where a copy has its limit word, and where its fields end. */
  public static final int LIMIT_OFFSET = 4032;

  /** Where a copy has the checkpoint's state. */
  public static final int STATE_OFFSET = 4096;

  private static final long MAGIC = 0x1a0a_0d47_4f4c_564eL;
  private static final int CRC = 8;
  private static final int FORMAT = 12;
  private static final int IDENTITY = 24;
  private static final int CAPACITY = 48;
  private static final int HEAD = 56;
  private static final int STABLE = 64;
  private static final int CHECKPOINT = 72;
  private static final int RETAINED = 80;
  private static final int BOOT_ID = 88;
  private static final int FILE_IDENTITY = 96;
  private static final int AT_HOLE = 104;
  private static final int KEEP = 108;
  private static final int STATE_LENGTH = 112;
  private static final int STATE_CRC = 116;
  private static final int PATH_LENGTH = 120;
  private static final int FEATURES = 124;
  private static final int PATH = 128;

  /** The most bytes in an archive's path. */
  public static final int MAX_PATH_LENGTH = LIMIT_OFFSET - PATH;

  /** The highest LSN at which a ring may start. */
  public static final long MAX_LSN = Long.MAX_VALUE / 2;

  private static final List<AtHole> AT_HOLE_CODES =
      List.of(
          AtHole.CLOSED,
          AtHole.STOP,
          AtHole.STEP_OVER,
          AtHole.STEP_OVER_ON_SAME_BOOT,
          AtHole.STOP_UNSYNCED,
          AtHole.STEP_OVER_CLAIMED);

  private SuperblockLayout() {}

  /**
   * What a header holds.
   *
   * @param superblock the newer valid copy
   * @param sequence its sequence number
   * @param copy which one that is, 0 or 1
   * @param limit the higher valid limit
   * @param copyDamaged whether the other copy or a limit word is invalid
   */
  public record Header(
      Superblock superblock, long sequence, int copy, long limit, boolean copyDamaged) {}

  /** Returns the bytes of a copy up to its limit word. */
  public static byte[] encodeFields(Superblock block, long sequence) {
    if (spareRoom(block) < 0) {
      throw new IllegalArgumentException(
          "the log's header has no room for so long an archive path; use a shorter one");
    }
    byte[] bytes = new byte[LIMIT_OFFSET];
    byte[] state = block.checkpoint().state();
    byte[] path = block.archive().folder().getBytes(UTF_8);
    Bytes.putLong(bytes, 0, MAGIC);
    Bytes.putInt(bytes, FORMAT, block.extensions().version());
    Bytes.putInt(bytes, FEATURES, block.extensions().requiredFeatures());
    Bytes.putLong(bytes, SEQUENCE, sequence);
    block.identity().write(bytes, IDENTITY);
    Bytes.putLong(bytes, CAPACITY, block.capacity());
    Bytes.putLong(bytes, HEAD, block.headLsn());
    Bytes.putLong(bytes, STABLE, block.stableLsn());
    Bytes.putLong(bytes, CHECKPOINT, block.checkpoint().lsn());
    Bytes.putLong(bytes, RETAINED, block.checkpoint().retainedLsn());
    Bytes.putLong(bytes, BOOT_ID, block.run().bootId());
    Bytes.putLong(bytes, FILE_IDENTITY, block.run().fileIdentity());
    Bytes.putInt(bytes, AT_HOLE, AT_HOLE_CODES.indexOf(block.run().atHole()));
    Bytes.putInt(bytes, KEEP, block.archive().keep() ? 1 : 0);
    Bytes.putInt(bytes, STATE_LENGTH, state.length);
    Bytes.putInt(bytes, STATE_CRC, Bytes.crc(state, 0, state.length));
    Bytes.putInt(bytes, PATH_LENGTH, path.length);
    System.arraycopy(path, 0, bytes, PATH, path.length);
    MarksLayout.storedSections(block).writeSections(bytes, PATH + path.length);
    Bytes.putInt(bytes, CRC, fieldsChecksum(bytes));
    return bytes;
  }

  /** Returns how many bytes of a copy's fields are free, if the time marks take none. */
  public static int spareRoom(Superblock block) {
    int pathLength = block.archive().folder().getBytes(UTF_8).length;
    return MAX_PATH_LENGTH - pathLength - block.extensions().without(MarksLayout.TAG).length();
  }

  /** Returns the bytes of a limit word. */
  public static byte[] encodeLimit(Superblock block, long limit) {
    byte[] word = new byte[Long.BYTES];
    Bytes.putLong(word, 0, LimitWord.encode(limit, block.identity().salt()));
    return word;
  }

  /** Returns the whole header of a closed log. */
  public static byte[] encodeHeader(Superblock block) {
    byte[] header = Arrays.copyOf(encodeFields(block, 1), HEADER_LENGTH);
    byte[] limit = encodeLimit(block, LimitWord.roundUp(block.stableLsn()));
    byte[] state = MarksLayout.stateAndMarks(block);
    System.arraycopy(limit, 0, header, LIMIT_OFFSET, limit.length);
    System.arraycopy(state, 0, header, STATE_OFFSET, state.length);
    System.arraycopy(header, 0, header, COPY_LENGTH, COPY_LENGTH);
    return header;
  }

  /**
   * Returns how many bytes of a copy decoding looks at, given its first {@link #STATE_OFFSET}. They
   * need not be valid.
   */
  public static int usedLength(byte[] start) {
    int pathLength = Bytes.getInt(start, PATH_LENGTH);
    SortedMap<Integer, byte[]> sections =
        within(pathLength, 0, MAX_PATH_LENGTH)
            ? Extensions.readSections(start, PATH + pathLength, LIMIT_OFFSET)
            : null;
    long marksLength = sections == null ? 0 : Math.max(0, MarksLayout.restLength(sections));
    return Math.clamp(
        marksLength + Bytes.getInt(start, STATE_LENGTH) + STATE_OFFSET, STATE_OFFSET, COPY_LENGTH);
  }

  /** Reads a whole header, or says what is wrong with it. */
  public static Header decodeHeader(Path file, byte[] header) throws IOException {
    byte[][] copies = {
      Arrays.copyOf(header, COPY_LENGTH), Arrays.copyOfRange(header, COPY_LENGTH, HEADER_LENGTH)
    };
    return decodeCopies(file, copies);
  }

  /** As {@link #decodeHeader}, from at least the {@link #usedLength} of each of the two copies. */
  public static Header decodeCopies(Path file, byte[][] copies) throws IOException {
    if (!hasMagic(copies[0]) && !hasMagic(copies[1])) {
      throw new LogFormatException(file, "this is not an nvlog file");
    }
    Superblock first = decode(file, copies[0]);
    Superblock second = decode(file, copies[1]);
    if (first != null && second != null && !first.identity().equals(second.identity())) {
      throw new LogDamagedException(file, 0, "the two copies of the header are of different logs");
    }
    int copy =
        first == null || (second != null && sequence(copies[1]) > sequence(copies[0])) ? 1 : 0;
    Superblock block = copy == 0 ? first : second;
    if (block == null) {
      throw new LogDamagedException(file, 0, "both copies of the header are unreadable");
    }
    long firstLimit = decodeLimit(block, copies[0]);
    long secondLimit = decodeLimit(block, copies[1]);
    if (firstLimit < 0 && secondLimit < 0) {
      throw new LogDamagedException(file, 0, "both copies of the log's limit are unreadable");
    }
    boolean damaged = first == null || second == null || firstLimit < 0 || secondLimit < 0;
    long limit = Math.max(firstLimit, secondLimit);
    return new Header(block, sequence(copies[copy]), copy, limit, damaged);
  }

  /** Tells whether these bytes start as a copy does. */
  public static boolean hasMagic(byte[] copy) {
    return Bytes.getLong(copy, 0) == MAGIC;
  }

  private static long sequence(byte[] copy) {
    return Bytes.getLong(copy, SEQUENCE);
  }

  private static int fieldsChecksum(byte[] copy) {
    return Bytes.crc(copy, FORMAT, LIMIT_OFFSET - FORMAT);
  }

  private static long decodeLimit(Superblock block, byte[] copy) {
    long limit = LimitWord.decode(Bytes.getLong(copy, LIMIT_OFFSET), block.identity().salt());
    return limit >= block.stableLsn() && limit <= block.ringStart() + block.capacity() ? limit : -1;
  }

  static @Nullable Superblock decode(Path file, byte[] copy) throws LogFormatException {
    if (!hasMagic(copy) || Bytes.getInt(copy, CRC) != fieldsChecksum(copy)) {
      return null;
    }
    int version = Bytes.getInt(copy, FORMAT);
    int features = Bytes.getInt(copy, FEATURES);
    Extensions.checkReadable(file, version, features);
    int atHole = Bytes.getInt(copy, AT_HOLE);
    int stateLength = Bytes.getInt(copy, STATE_LENGTH);
    int pathLength = Bytes.getInt(copy, PATH_LENGTH);
    if (!within(atHole, 0, AT_HOLE_CODES.size() - 1)
        || !within(stateLength, 0, COPY_LENGTH - STATE_OFFSET)
        || !within(pathLength, 0, MAX_PATH_LENGTH)
        || Bytes.getInt(copy, STATE_CRC) != Bytes.crc(copy, STATE_OFFSET, stateLength)) {
      return null;
    }
    SortedMap<Integer, byte[]> sections =
        Extensions.readSections(copy, PATH + pathLength, LIMIT_OFFSET);
    Extensions extensions =
        sections == null
            ? null
            : MarksLayout.joined(new Extensions(version, features, sections), copy, stateLength);
    if (extensions == null) {
      return null;
    }
    Superblock block =
        new Superblock(
            LogIdentity.read(copy, IDENTITY),
            Bytes.getLong(copy, CAPACITY),
            new Run(
                AT_HOLE_CODES.get(atHole),
                Bytes.getLong(copy, BOOT_ID),
                Bytes.getLong(copy, FILE_IDENTITY)),
            new ArchiveSetting(
                new String(copy, PATH, pathLength, UTF_8), Bytes.getInt(copy, KEEP) != 0),
            new Checkpoint(
                Bytes.getLong(copy, CHECKPOINT),
                Bytes.getLong(copy, RETAINED),
                Arrays.copyOfRange(copy, STATE_OFFSET, STATE_OFFSET + stateLength)),
            Bytes.getLong(copy, HEAD),
            Bytes.getLong(copy, STABLE),
            extensions);
    return isConsistent(block) ? block : null;
  }

  private static boolean isConsistent(Superblock block) {
    long head = block.headLsn();
    long stable = block.stableLsn();
    long retained = block.checkpoint().retainedLsn();
    return within(block.capacity(), Superblock.MIN_CAPACITY, Superblock.MAX_CAPACITY)
        && block.capacity() % LimitWord.GRAIN == 0
        && (head | stable | retained) % Frame.LINE == 0
        && within(head, Superblock.FIRST_LSN, MAX_LSN)
        && within(stable, head, block.ringStart() + block.capacity())
        && within(block.checkpoint().lsn(), Superblock.FIRST_LSN, stable)
        && within(retained, block.archive().exists() ? Superblock.FIRST_LSN : head, stable)
        && (block.archive().exists() || !block.archive().keep())
        && block.archive().folder().indexOf('\0') < 0;
  }

  private static boolean within(long value, long min, long max) {
    return value >= min && value <= max;
  }
}
