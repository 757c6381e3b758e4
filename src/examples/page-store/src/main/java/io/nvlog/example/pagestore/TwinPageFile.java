package io.nvlog.example.pagestore;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.CRC32C;

/**
 * Pages in a real file. A disk can tear a write, so each page has two slots, and a write never goes
 * to the one that the last sync covered. A slot is the page, a version and a checksum.
 *
 * <p>A slot that rots later looks torn too, and gives the older version. A real engine would tell
 * the two apart.
 */
final class TwinPageFile implements PageFile, Closeable {
  /** Whole blocks, so that a torn write cannot reach the next slot. */
  static final int SLOT_LENGTH = 2 * PAGE_LENGTH;

  private static final int VERSION_OFFSET = PAGE_LENGTH;
  private static final int CHECKSUM_OFFSET = VERSION_OFFSET + Long.BYTES;

  private final FileChannel channel;
  private final Set<Long> writtenSinceSync = new HashSet<>();

  TwinPageFile(Path file) throws IOException {
    channel = FileChannel.open(file, CREATE, READ, WRITE);
    try (FileChannel folder = FileChannel.open(file.toAbsolutePath().getParent())) {
      channel.force(true); // what a killed process wrote may still be only in the cache
      folder.force(true);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public byte[] read(long pageId) throws IOException {
    return Arrays.copyOf(newestSlot(pageId).array(), PAGE_LENGTH);
  }

  @Override
  public void write(long pageId, byte[] page) throws IOException {
    long version = versionOf(newestSlot(pageId)) + (writtenSinceSync.contains(pageId) ? 0 : 1);
    ByteBuffer slot = ByteBuffer.allocate(SLOT_LENGTH).put(0, page);
    slot.putLong(VERSION_OFFSET, version).putInt(CHECKSUM_OFFSET, checksumOf(slot));
    while (slot.hasRemaining()) {
      channel.write(slot, positionOf(pageId, version) + slot.position());
    }
    writtenSinceSync.add(pageId);
  }

  @Override
  public void sync() throws IOException {
    channel.force(false);
    writtenSinceSync.clear();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private ByteBuffer newestSlot(long pageId) throws IOException {
    ByteBuffer even = readSlot(positionOf(pageId, 0));
    ByteBuffer odd = readSlot(positionOf(pageId, 1));
    return versionOf(even) > versionOf(odd) ? even : odd;
  }

  /** Returns zeros, and so version 0, for a slot that is torn or was never written. */
  private ByteBuffer readSlot(long position) throws IOException {
    ByteBuffer slot = ByteBuffer.allocate(SLOT_LENGTH);
    int read = 0;
    while (slot.hasRemaining() && read >= 0) {
      read = channel.read(slot, position + slot.position());
    }
    boolean whole = slot.getInt(CHECKSUM_OFFSET) == checksumOf(slot);
    return whole ? slot : ByteBuffer.allocate(SLOT_LENGTH);
  }

  private static long positionOf(long pageId, long version) {
    return (2 * pageId + version % 2) * SLOT_LENGTH;
  }

  private static long versionOf(ByteBuffer slot) {
    return slot.getLong(VERSION_OFFSET);
  }

  private static int checksumOf(ByteBuffer slot) {
    CRC32C checksum = new CRC32C();
    checksum.update(slot.slice(0, CHECKSUM_OFFSET));
    return (int) checksum.getValue();
  }
}
