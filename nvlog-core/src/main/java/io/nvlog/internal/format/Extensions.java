package io.nvlog.internal.format;

import io.nvlog.error.LogFormatException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The part of a superblock that lets the format grow without a new version. Immutable.
 *
 * <p>A release that adds something which older ones must not ignore sets a bit among the
 * <em>required features</em>, and they refuse the log. Its data goes in a <em>section</em>. A
 * release keeps the sections that it does not know as they are.
 *
 * <pre>
 *   0  u32  tag; 0 ends the sections
 *   4  u32  length of the content
 *   8       content
 * </pre>
 *
 * @param version the format version; version 1 has neither features nor sections
 * @param requiredFeatures the bits that a reader has to know
 * @param sections the content of each section by its tag, which nobody may change
 */
public record Extensions(int version, int requiredFeatures, SortedMap<Integer, byte[]> sections) {
  /** What a new log starts with. */
  public static final Extensions NONE =
      new Extensions(SuperblockLayout.VERSION, 0, Collections.emptySortedMap());

  /** The required features that this release knows. */
  private static final int KNOWN_FEATURES = Jumps.FEATURE;

  private static final int PREFIX_LENGTH = 2 * Integer.BYTES;

  /** Throws unless this release can read a file that has this version and these features. */
  static void checkReadable(Path file, int version, int requiredFeatures)
      throws LogFormatException {
    if (version < 1 || version > SuperblockLayout.VERSION) {
      throw new LogFormatException(
          file,
          "it has format version %d, and this nvlog reads 1 to %d; upgrade"
              .formatted(version, SuperblockLayout.VERSION));
    }
    int unknown = requiredFeatures & ~KNOWN_FEATURES;
    if (unknown != 0) {
      throw new LogFormatException(
          file, "it needs features (0x%x) that this nvlog lacks; upgrade".formatted(unknown));
    }
  }

  /** Returns a copy in the newest format version. */
  Extensions upgraded() {
    return new Extensions(SuperblockLayout.VERSION, requiredFeatures, sections);
  }

  /** Returns a copy that has a section, in place of any with that tag. */
  public Extensions with(int tag, byte[] content) {
    SortedMap<Integer, byte[]> changed = new TreeMap<>(sections);
    changed.put(tag, content);
    return new Extensions(version, requiredFeatures, Collections.unmodifiableSortedMap(changed));
  }

  /** Returns a copy that has no section with a tag. */
  public Extensions without(int tag) {
    SortedMap<Integer, byte[]> changed = new TreeMap<>(sections);
    changed.remove(tag);
    return new Extensions(version, requiredFeatures, Collections.unmodifiableSortedMap(changed));
  }

  /** Returns a copy that only a release which knows a feature can read. */
  public Extensions requiring(int feature) {
    return new Extensions(version, requiredFeatures | feature, sections);
  }

  /** Returns the bytes that the sections take. */
  int length() {
    return sections.values().stream().mapToInt(content -> PREFIX_LENGTH + content.length).sum();
  }

  /** Writes the sections into zeros. */
  void writeSections(byte[] bytes, int from) {
    int at = from;
    for (Map.Entry<Integer, byte[]> section : sections.entrySet()) {
      byte[] content = section.getValue();
      Bytes.putInt(bytes, at, section.getKey());
      Bytes.putInt(bytes, at + Integer.BYTES, content.length);
      System.arraycopy(content, 0, bytes, at + PREFIX_LENGTH, content.length);
      at += PREFIX_LENGTH + content.length;
    }
  }

  /** Reads the sections in a range, or returns null if one reaches beyond it. */
  static @Nullable SortedMap<Integer, byte[]> readSections(byte[] bytes, int from, int to) {
    SortedMap<Integer, byte[]> sections = new TreeMap<>();
    for (int at = from; at <= to - PREFIX_LENGTH && Bytes.getInt(bytes, at) != 0; ) {
      int length = Bytes.getInt(bytes, at + Integer.BYTES);
      if (length < 0 || length > to - at - PREFIX_LENGTH) {
        return null;
      }
      byte[] content = new byte[length];
      System.arraycopy(bytes, at + PREFIX_LENGTH, content, 0, length);
      sections.put(Bytes.getInt(bytes, at), content);
      at += PREFIX_LENGTH + length;
    }
    return Collections.unmodifiableSortedMap(sections);
  }
}
