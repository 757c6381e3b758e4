package io.nvlog.engine;

import io.nvlog.error.MalformedDiffException;
import io.nvlog.internal.format.DiffLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * The bytes that a change to a page touched, before and after: a payload that serves for redo and
 * for undo. Changing any 16 bytes of a 4 KiB page takes at most 128 bytes of log. Immutable.
 *
 * <p>It sets bytes and reads none, so applying it twice does no harm. It does not repair a page
 * whose own write was torn.
 */
public final class PageDiff {
  private final byte[] bytes;
  private final long pageId;
  private final int pageLength;
  private final boolean empty;

  private PageDiff(byte[] bytes) throws MalformedDiffException {
    DiffLayout layout = new DiffLayout(bytes);
    int runs = 0;
    while (layout.nextRun()) {
      runs++;
    }
    this.bytes = bytes;
    this.pageId = layout.pageId();
    this.pageLength = layout.pageLength();
    this.empty = runs == 0;
  }

  /** As {@link #between(long, MemorySegment, MemorySegment)}, for arrays. */
  public static PageDiff between(long pageId, byte[] before, byte[] after) {
    return between(pageId, MemorySegment.ofArray(before), MemorySegment.ofArray(after));
  }

  /**
   * Compares two states of a page.
   *
   * @param pageId any number by which the engine finds the page again
   * @throws IllegalArgumentException if their lengths differ, or are 2 GiB or more
   */
  public static PageDiff between(long pageId, MemorySegment before, MemorySegment after) {
    if (before.byteSize() != after.byteSize() || before.byteSize() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "the pages need one length below 2 GiB, and have %d and %d bytes"
              .formatted(before.byteSize(), after.byteSize()));
    }
    return ofValid(DiffLayout.encode(pageId, before, after));
  }

  /** Reads what {@link #toByteArray()} gave. */
  public static PageDiff parse(byte[] payload) throws MalformedDiffException {
    return new PageDiff(payload.clone());
  }

  private static PageDiff ofValid(byte[] bytes) {
    try {
      return new PageDiff(bytes);
    } catch (MalformedDiffException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the id of the page. */
  public long pageId() {
    return pageId;
  }

  /** Tells whether nothing changed, so that there is nothing to log. */
  public boolean isEmpty() {
    return empty;
  }

  /** Returns the payload to log. */
  public byte[] toByteArray() {
    return bytes.clone();
  }

  /** As {@link #redo(MemorySegment)}, for an array. */
  public void redo(byte[] page) {
    redo(MemorySegment.ofArray(page));
  }

  /**
   * Puts the new bytes into a page.
   *
   * @throws IllegalArgumentException if it has not the length of the pages that were compared
   */
  public void redo(MemorySegment page) {
    apply(page, DiffLayout::afterAt);
  }

  /** As {@link #undo(MemorySegment)}, for an array. */
  public void undo(byte[] page) {
    undo(MemorySegment.ofArray(page));
  }

  /** As {@link #redo(MemorySegment)}, with the old bytes. */
  public void undo(MemorySegment page) {
    apply(page, DiffLayout::beforeAt);
  }

  /** Returns the opposite change, which is what a compensation logs. */
  public PageDiff inverse() {
    byte[] swapped = bytes.clone();
    forEachRun(
        run -> {
          System.arraycopy(bytes, run.beforeAt(), swapped, run.afterAt(), run.runLength());
          System.arraycopy(bytes, run.afterAt(), swapped, run.beforeAt(), run.runLength());
        });
    return ofValid(swapped);
  }

  private void apply(MemorySegment page, ToIntFunction<DiffLayout> side) {
    if (page.byteSize() != pageLength) {
      throw new IllegalArgumentException(
          "the diff is for a page of " + pageLength + " bytes, not " + page.byteSize());
    }
    forEachRun(
        run ->
            MemorySegment.copy(
                bytes,
                side.applyAsInt(run),
                page,
                ValueLayout.JAVA_BYTE,
                run.runOffset(),
                run.runLength()));
  }

  private void forEachRun(Consumer<DiffLayout> action) {
    try {
      DiffLayout layout = new DiffLayout(bytes);
      while (layout.nextRun()) {
        action.accept(layout);
      }
    } catch (MalformedDiffException e) {
      throw new AssertionError(e); // the constructor has read it all
    }
  }

  @Override
  public String toString() {
    return "PageDiff[page=" + pageId + ", " + bytes.length + " bytes]";
  }
}
