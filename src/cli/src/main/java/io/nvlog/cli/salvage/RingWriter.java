package io.nvlog.cli.salvage;

import io.nvlog.LsnRange;
import io.nvlog.cli.inspect.Meter;
import io.nvlog.cli.inspect.Walk;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** Writes a closed log: the frames that a plan keeps, at their own LSNs, and gaps between them. */
final class RingWriter implements Walk.Listener {
  private static final int CHUNK_LENGTH = 64 << 10;

  /** Well within what a marker can say, and bounds a reader's search for the marker. */
  private static final long MAX_GAP_LENGTH = 1L << 30;

  private static final byte[] PADDING = new byte[Frame.LINE];

  private final FileChannel file;
  private final long capacity;
  private final Frame layout;
  private final Jumps jumps;
  private final Plan plan;
  private final ByteBuffer pending = ByteBuffer.allocate(CHUNK_LENGTH);
  private final Reading reading = new Reading();
  private long pendingLsn;

  private RingWriter(FileChannel file, Superblock block, Plan plan) {
    this.file = file;
    this.capacity = block.capacity();
    this.layout = new Frame(block.identity().salt());
    this.jumps = block.jumps();
    this.plan = plan;
    this.pendingLsn = block.headLsn();
  }

  /** Creates the file, with every block allocated, syncs it, and returns what was read for it. */
  static Reading write(Disk disk, Path path, Superblock block, Plan plan, Walk walk, Meter meter)
      throws IOException {
    long size = RingFiles.fileSize(block.capacity());
    try (Disk.Output output = disk.create(path, size);
        FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      output.write(SuperblockLayout.encodeHeader(block), SuperblockLayout.HEADER_LENGTH);
      byte[] zeros = new byte[CHUNK_LENGTH];
      for (long done = SuperblockLayout.HEADER_LENGTH; done < size; done += CHUNK_LENGTH) {
        meter.advance("allocating", done, size);
        output.write(zeros, (int) Math.min(CHUNK_LENGTH, size - done));
      }
      RingWriter writer = new RingWriter(file, block, plan);
      walk.run("copying", plan.startLsn(), writer);
      writer.skipTo(block.stableLsn());
      writer.flush();
      output.sync();
      return writer.reading;
    }
  }

  @Override
  public void frame(FrameCursor frame, boolean dropped) throws IOException {
    reading.add(frame, dropped);
    if (!dropped && plan.keeps(frame)) {
      skipTo(frame.lsn());
      int length = frame.length();
      append(frame.bytes(), length);
      append(PADDING, (int) (frame.endLsn() - frame.lsn()) - length);
    }
  }

  private void skipTo(long lsn) throws IOException {
    for (LsnRange jump : jumps.ranges()) {
      if (jump.fromLsn() >= pendingLsn + pending.position() && jump.fromLsn() < lsn) {
        markGapTo(jump.fromLsn());
        append(layout.jumpMarker(jump.fromLsn(), jump.toLsn()), Frame.LINE);
        flush();
        pendingLsn = jump.toLsn();
      }
    }
    markGapTo(lsn);
  }

  private void markGapTo(long lsn) throws IOException {
    for (long at = pendingLsn + pending.position(); at < lsn; at = pendingLsn) {
      long gapEndLsn = Math.min(lsn, at + MAX_GAP_LENGTH);
      append(Arrays.copyOf(layout.gapMarker(at, gapEndLsn), Frame.LINE), Frame.LINE);
      flush();
      pendingLsn = gapEndLsn;
    }
  }

  private void append(byte[] bytes, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (!pending.hasRemaining()) {
        flush();
      }
      int part = Math.min(length - done, pending.remaining());
      pending.put(bytes, done, part);
      done += part;
    }
  }

  private void flush() throws IOException {
    for (int done = 0; done < pending.position(); ) {
      long offset = (jumps.place(pendingLsn) + done) % capacity;
      int part = (int) Math.min(pending.position() - done, capacity - offset);
      done += file.write(pending.slice(done, part), SuperblockLayout.HEADER_LENGTH + offset);
    }
    pendingLsn += pending.position();
    pending.clear();
  }
}
