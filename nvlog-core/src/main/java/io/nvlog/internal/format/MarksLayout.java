package io.nvlog.internal.format;

import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a copy of the superblock has its {@link TimeMarks}. They start in a section, and go on in
 * the room that the checkpoint's state leaves. In memory the section holds all of their bytes.
 *
 * <pre>
 *   0  u32  length of the part that follows the checkpoint's state
 *   4  u32  CRC32C of that part
 *   8       the first bytes, up to 256
 * </pre>
 */
public final class MarksLayout {
  static final int TAG = 12;

  private static final int PREFIX_LENGTH = 2 * Integer.BYTES;
  private static final int FIRST_PART_LENGTH = 256;
  private static final int STATE_ROOM =
      SuperblockLayout.COPY_LENGTH - SuperblockLayout.STATE_OFFSET;

  private MarksLayout() {}

  /** Returns how many bytes of marks a superblock can hold. */
  public static int room(Superblock block) {
    return FIRST_PART_LENGTH + STATE_ROOM - block.checkpoint().state().length;
  }

  /** Returns the sections as they are stored. */
  static Extensions storedSections(Superblock block) {
    byte[] marks = storedMarks(block);
    if (marks.length == 0) {
      return block.extensions().without(TAG);
    }
    int first = Math.min(marks.length, FIRST_PART_LENGTH);
    byte[] section = new byte[PREFIX_LENGTH + first];
    Bytes.putInt(section, 0, marks.length - first);
    Bytes.putInt(section, Integer.BYTES, Bytes.crc(marks, first, marks.length - first));
    System.arraycopy(marks, 0, section, PREFIX_LENGTH, first);
    return block.extensions().with(TAG, section);
  }

  /** Returns the checkpoint's state, and after it the marks that their section has no room for. */
  public static byte[] stateAndMarks(Superblock block) {
    byte[] state = block.checkpoint().state();
    byte[] marks = storedMarks(block);
    int rest = marks.length - FIRST_PART_LENGTH;
    if (rest <= 0) {
      return state;
    }
    byte[] both = Arrays.copyOf(state, state.length + rest);
    System.arraycopy(marks, FIRST_PART_LENGTH, both, state.length, rest);
    return both;
  }

  private static byte[] storedMarks(Superblock block) {
    byte[] marks = block.extensions().sections().get(TAG);
    // Format 1 allowed an archive's path to fill the fields. Such a log does without marks.
    if (marks == null
        || SuperblockLayout.spareRoom(block) < 2 * PREFIX_LENGTH + FIRST_PART_LENGTH) {
      return new byte[0];
    }
    return marks.length <= room(block) ? marks : block.marks().within(room(block)).encode();
  }

  /** Returns the stored length of the part after the state, or -1 if there is none. */
  static int restLength(Map<Integer, byte[]> sections) {
    byte[] section = sections.get(TAG);
    return section == null || section.length < PREFIX_LENGTH ? -1 : Bytes.getInt(section, 0);
  }

  /** Joins the two parts of the marks in a copy, or returns null if the second is damaged. */
  static @Nullable Extensions joined(Extensions stored, byte[] copy, int stateLength) {
    byte[] section = stored.sections().get(TAG);
    if (section == null) {
      return stored;
    }
    int first = section.length - PREFIX_LENGTH;
    int rest = restLength(stored.sections());
    int from = SuperblockLayout.STATE_OFFSET + stateLength;
    if (rest < 0
        || rest > STATE_ROOM - stateLength
        || Bytes.getInt(section, Integer.BYTES) != Bytes.crc(copy, from, rest)) {
      return null;
    }
    byte[] marks = Arrays.copyOfRange(section, PREFIX_LENGTH, section.length + rest);
    System.arraycopy(copy, from, marks, first, rest);
    return stored.with(TAG, marks);
  }
}
