package io.nvlog.stress;

import static io.nvlog.internal.format.Frame.LINE;
import static io.nvlog.internal.format.SuperblockLayout.COPY_LENGTH;
import static io.nvlog.internal.format.SuperblockLayout.HEADER_LENGTH;
import static io.nvlog.internal.format.SuperblockLayout.LIMIT_OFFSET;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Notes;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The start of a new ring, which knows which of its lines are stable and notes every store that
 * could destroy data. The model checker runs each method as one step.
 */
final class WatchedMemory implements Device {
  private static final int USED_LENGTH = HEADER_LENGTH + (16 << 10);
  private static final int HEAD_OFFSET = 56;
  private static final Superblock FRESH =
      Superblock.fresh(
          new LogIdentity(new UUID(1, 2), 0x5a17),
          Superblock.MIN_CAPACITY,
          Superblock.ArchiveSetting.NONE);
  private static final byte[] HEADER = SuperblockLayout.encodeHeader(FRESH);

  private final Medium medium;
  private final byte[] bytes = Arrays.copyOf(HEADER, USED_LENGTH);
  private final ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  private final Map<Thread, BitSet> unfenced = new HashMap<>();
  private final BitSet stored = new BitSet();
  private final BitSet stable = new BitSet();
  private boolean closed;
  private boolean failNextStore;
  private String violation;

  WatchedMemory(Medium medium) {
    this.medium = medium;
  }

  /** Returns the first store that broke a rule, or null. */
  String violation() {
    return violation;
  }

  boolean isStable(long fromLsn, long toLsn) {
    return stable.nextClearBit((int) (fromLsn / LINE)) >= Math.ceilDiv(toLsn, LINE);
  }

  void failNextStore() {
    failNextStore = true;
  }

  @Override
  public void store(long offset, byte[] source, int from, int length) throws IOException {
    require(!closed, "a store came after the mapping was gone");
    if (offset >= HEADER_LENGTH) {
      if (failNextStore) {
        failNextStore = false;
        throw new IOException("injected I/O error");
      }
      for (int at = 0; at < length; at += LINE) {
        watchLine(offset + at - HEADER_LENGTH, source, from + at);
      }
    }
    System.arraycopy(source, from, bytes, (int) offset, length);
  }

  private void watchLine(long lsn, byte[] source, int from) {
    int line = (int) (lsn / LINE);
    int at = (int) (HEADER_LENGTH + lsn);
    long limit = Math.min(words.getLong(LIMIT_OFFSET), words.getLong(COPY_LENGTH + LIMIT_OFFSET));
    require(lsn < (limit & -LimitWord.GRAIN), "a frame lay beyond the limit, unseen by recovery");
    require(lsn >= words.getLong(HEAD_OFFSET), "a late store hit space that the next lap may have");
    require(
        !stored.get(line) || Arrays.equals(bytes, at, at + LINE, source, from, from + LINE),
        "a frame was overwritten with other bytes");
    stored.set(line);
    unfenced.computeIfAbsent(Thread.currentThread(), _ -> new BitSet()).set(line);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds && violation == null) {
      violation = otherwise;
    }
  }

  @Override
  public void raise(long offset, long value) {
    checkOpen();
    words.putLong((int) offset, Math.max(value, words.getLong((int) offset)));
  }

  @Override
  public Notes notes(long offset, int length) {
    throw new UnsupportedOperationException("no race runs on a medium that keeps claims");
  }

  @Override
  public void growTo(long size) {
    throw new UnsupportedOperationException("the file has its size");
  }

  @Override
  public void fence() {
    BitSet own = unfenced.remove(Thread.currentThread());
    if (own != null && medium == Medium.PMEM) {
      stable.or(own);
    }
  }

  @Override
  public void sync(long offset, long length) {
    if (medium == Medium.FILE && offset >= HEADER_LENGTH) {
      for (long at = offset; at < offset + length; at += LINE) {
        int line = (int) ((at - HEADER_LENGTH) / LINE);
        stable.set(line, stored.get(line));
      }
    }
  }

  @Override
  public void load(long offset, byte[] target, int from, int length) {
    checkOpen();
    System.arraycopy(bytes, (int) offset, target, from, length);
  }

  /** As a closed arena does. Only {@link #store} goes by a raw address. */
  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("Already closed");
    }
  }

  @Override
  public void close() {
    closed = true;
  }

  /** Maps the same bytes again. */
  Device reopen() {
    closed = false;
    return this;
  }

  @Override
  public Medium medium() {
    return medium;
  }

  @Override
  public Durability durability() {
    return Durability.POWER_LOSS;
  }

  @Override
  public boolean usesLibpmem() {
    return false;
  }

  @Override
  public long size() {
    return RingFiles.fileSize(FRESH.capacity());
  }

  @Override
  public long fileIdentity() {
    return 0;
  }

  @Override
  public void allocate() {}

  @Override
  public void prefault() {}
}
