package io.nvlog.sim;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * A file's bytes twice over: as reads see them, and as the medium has them. A page never changes
 * once it is in a table, so copies of a file share their pages. Guarded by its disk.
 */
final class SimFile {
  static final int WORD = 8;
  static final int SECTOR = 512;

  private static final int PAGE = 4096;
  private static final int NOTED_VERSIONS = 64;
  private static final byte[] ZEROS = new byte[PAGE];

  final long identity;
  final boolean isDevice;

  private byte[][] cached = {};
  private byte[][] stable = {};
  private long size;
  private long stableSize;
  private long writeCount;

  /** Oldest first. */
  private List<Write> unstable = new ArrayList<>();

  /** The last few versions of the page that takes notes, oldest first. Nothing syncs it. */
  private List<byte[]> noted = new ArrayList<>();

  private int notedPage;

  /** The units from {@code from} to {@code to} of one version of a page. */
  private record Write(
      long number, Thread owner, int page, int from, int to, int unit, byte[] bytes) {
    Write overlaidWith(Write newer) {
      if (newer.page != page || newer.to <= from || to <= newer.from) {
        return this;
      }
      return new Write(number, owner, page, from, to, unit, newer.appliedTo(bytes));
    }

    byte[] appliedTo(byte[] old) {
      if (old == bytes
          || (Arrays.equals(old, 0, from, bytes, 0, from)
              && Arrays.equals(old, to, PAGE, bytes, to, PAGE))) {
        return bytes;
      }
      byte[] result = old.clone();
      System.arraycopy(bytes, from, result, from, to - from);
      return result;
    }
  }

  /** Makes a file of stable zeros. */
  SimFile(long identity, boolean isDevice, long size) {
    this.identity = identity;
    this.isDevice = isDevice;
    growTo(size);
    this.stableSize = size;
  }

  long size() {
    return size;
  }

  /** Returns a number that tells the writes so far from later ones. */
  long writeCount() {
    return writeCount;
  }

  boolean isStable() {
    return unstable.isEmpty() && size == stableSize;
  }

  private void growTo(long newSize) {
    size = Math.max(size, newSize);
    int had = cached.length;
    int pages = (int) Math.ceilDiv(size, PAGE);
    if (pages > had) {
      cached = Arrays.copyOf(cached, pages);
      stable = Arrays.copyOf(stable, pages);
      Arrays.fill(cached, had, pages, ZEROS);
      Arrays.fill(stable, had, pages, ZEROS);
    }
  }

  void read(long offset, byte[] target, int from, int length) {
    for (int done = 0; done < length; ) {
      int at = (int) ((offset + done) % PAGE);
      int part = Math.min(length - done, PAGE - at);
      System.arraycopy(cached[(int) ((offset + done) / PAGE)], at, target, from + done, part);
      done += part;
    }
  }

  /** Writes to the cache, from where the bytes may reach the medium in units of this size. */
  void write(long offset, byte[] source, int from, int length, int unit) {
    growTo(offset + length);
    for (int done = 0; done < length; ) {
      int page = (int) ((offset + done) / PAGE);
      int at = (int) ((offset + done) % PAGE);
      int part = Math.min(length - done, PAGE - at);
      if (part == PAGE && repeatsPageBefore(page, source, from + done)) {
        cached[page] = cached[page - 1]; // a new ring is one page over and over
      } else if (!holds(page, at, source, from + done, part)) {
        cached[page] = cached[page].clone();
        System.arraycopy(source, from + done, cached[page], at, part);
      }
      if (cached[page] != ZEROS) {
        int end = (at + part + unit - 1) & -unit;
        unstable.add(
            new Write(
                writeCount, Thread.currentThread(), page, at & -unit, end, unit, cached[page]));
      }
      done += part;
    }
    writeCount++;
  }

  private boolean repeatsPageBefore(int page, byte[] source, int from) {
    return page > 0 && cached[page - 1] != ZEROS && holds(page - 1, 0, source, from, PAGE);
  }

  private boolean holds(int page, int at, byte[] source, int from, int length) {
    return Arrays.equals(cached[page], at, at + length, source, from, from + length);
  }

  /** Stores a word in the cache, from where any later version of its page may reach the medium. */
  void note(long offset, long value) {
    notedPage = (int) (offset / PAGE);
    byte[] page = cached[notedPage].clone();
    ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN).putLong((int) (offset % PAGE), value);
    cached[notedPage] = page;
    if (noted.size() == NOTED_VERSIONS) {
      noted.removeFirst();
    }
    noted.add(page);
  }

  void growDurably(long newSize) {
    growTo(newSize);
    stableSize = size;
  }

  /** Makes this thread's stores to persistent memory stable. */
  void fence() {
    Thread thread = Thread.currentThread();
    settle(write -> write.owner == thread && write.unit == WORD, null);
  }

  /**
   * Writes back what was written to a range before {@link #writeCount} had a value.
   *
   * @param failure null if it works; otherwise it picks the sectors that are lost, and clean
   */
  void sync(long offset, long length, long count, RandomGenerator failure) {
    settle(
        write -> {
          long start = (long) write.page * PAGE;
          return write.number < count
              && start + write.to > offset
              && start + write.from < offset + length;
        },
        failure);
    if (failure == null) {
      stableSize = size;
    }
  }

  private void settle(Predicate<Write> chosen, RandomGenerator failure) {
    List<Write> rest = new ArrayList<>();
    Landing landing = failure == null ? Landing.EVERYTHING : Landing.any(failure);
    for (Write write : unstable) {
      if (!chosen.test(write)) {
        rest.add(write);
      } else if (failure == null) {
        stable[write.page] = write.appliedTo(stable[write.page]);
        // Caches are coherent, so an older store cannot land on top of this one later.
        rest.replaceAll(older -> older.overlaidWith(write));
      } else {
        land(write, stable, landing, failure);
      }
    }
    unstable = rest;
  }

  private static void land(Write write, byte[][] pages, Landing landing, RandomGenerator random) {
    if (landing == Landing.EVERYTHING) {
      pages[write.page] = write.appliedTo(pages[write.page]);
    } else if (landing.landsWrite(random) && pages[write.page] != write.bytes) {
      byte[] page = pages[write.page].clone();
      for (int at = write.from; at < write.to; at += write.unit) {
        if (landing.landsUnit(random)) {
          System.arraycopy(write.bytes, at, page, at, write.unit);
        }
      }
      pages[write.page] = page;
    }
  }

  /** Returns the file as it is after a power cut. */
  SimFile afterPowerLoss(Landing landing, RandomGenerator random) {
    SimFile file = new SimFile(identity, isDevice, 0);
    file.stable = stable.clone();
    for (Write write : unstable) {
      land(write, file.stable, landing, random);
    }
    if (!noted.isEmpty() && landing.landsWrite(random)) {
      boolean newest = landing == Landing.EVERYTHING || random.nextBoolean();
      file.stable[notedPage] = newest ? noted.getLast() : noted.get(random.nextInt(noted.size()));
    }
    file.cached = file.stable.clone();
    boolean whole = size == stableSize || landing.landsMetadata(random);
    file.size = whole ? size : random.nextLong(stableSize, size);
    file.stableSize = file.size;
    return file;
  }

  /** Returns the file as another process finds it. Nobody there can fence the stores made here. */
  SimFile copy() {
    SimFile file = new SimFile(identity, isDevice, 0);
    file.cached = cached.clone();
    file.stable = stable.clone();
    file.size = size;
    file.stableSize = stableSize;
    file.writeCount = writeCount;
    file.noted = new ArrayList<>(noted);
    file.notedPage = notedPage;
    for (Write old : unstable) {
      file.unstable.add(
          new Write(old.number, null, old.page, old.from, old.to, old.unit, old.bytes));
    }
    return file;
  }
}
