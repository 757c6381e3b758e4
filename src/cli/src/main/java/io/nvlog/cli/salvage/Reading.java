package io.nvlog.cli.salvage;

import io.nvlog.internal.format.FrameCursor;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Sums up which frames a walk found, since a failing disk may give the next walk others. */
final class Reading {
  private final CRC32C checksum = new CRC32C();
  private final ByteBuffer entry = ByteBuffer.allocate(Long.BYTES);

  void add(FrameCursor frame, boolean dropped) {
    checksum.update(entry.putLong(0, dropped ? ~frame.lsn() : frame.lsn()).array());
  }

  boolean matches(Reading other) {
    return checksum.getValue() == other.checksum.getValue();
  }
}
