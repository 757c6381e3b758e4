package io.nvlog.bench.contender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.bench.Libpmem;
import io.nvlog.bench.support.Payloads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A baseline that skipped its work would make every ratio meaningless. */
final class ContendersTest {
  private static final int RING_BYTES = 1 << 20;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"FLOOR", "BARE_FILE"})
  void aFloorWritesThePayloadWithinItsThreadsShare(Contender contender) throws IOException {
    if (contender == Contender.FLOOR) {
      Libpmem.assumeInstalled();
    }
    byte[] payload = Payloads.of(100_001);
    int offset = 0;
    try (Target target = contender.create(file(), RING_BYTES)) {
      Target.Writer second = target.writer(1, 2, payload);
      for (int i = 0; i < 12; i++) {
        offset = (int) second.append();
        assertThat(offset).isBetween(RING_BYTES / 2, RING_BYTES - payload.length);
      }
    }
    byte[] ring = Files.readAllBytes(file());
    assertThat(ring).hasSize(RING_BYTES).startsWith(new byte[RING_BYTES / 2]);
    assertThat(Arrays.copyOfRange(ring, offset, offset + payload.length)).isEqualTo(payload);
  }

  @Test
  void theLockedBufferHoldsEveryConcurrentRecordInOrder() throws Exception {
    Libpmem.assumeInstalled();
    byte[] payload = Payloads.of(100);
    try (Target target = Contender.LOCKED_BUFFER.create(file(), RING_BYTES);
        var threads = Executors.newFixedThreadPool(4)) {
      Callable<Long> writer = () -> append(target.writer(0, 4, payload), 1000);
      for (Future<Long> done : threads.invokeAll(Collections.nCopies(4, writer))) {
        done.get();
      }
    }
    var checksum = new CRC32C();
    checksum.update(payload);
    ByteBuffer ring = ByteBuffer.wrap(Files.readAllBytes(file()));
    for (int offset = 0; offset < 4000 * 128; offset += 128) {
      assertThat(ring.getLong(offset + LockedBuffer.LSN_OFFSET)).isEqualTo(offset);
      assertThat(ring.getInt(offset + LockedBuffer.LENGTH_OFFSET)).isEqualTo(payload.length);
      assertThat(ring.getInt(offset + LockedBuffer.CHECKSUM_OFFSET))
          .isEqualTo((int) checksum.getValue());
      assertThat(ring.slice(offset + LockedBuffer.PAYLOAD_OFFSET, payload.length))
          .isEqualTo(ByteBuffer.wrap(payload));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCKED_BUFFER", "NVLOG_EMULATED_PMEM", "NVLOG_FILE", "NVLOG_PAGE_CACHE"})
  void aLogGoesOnPastTheEndOfItsRing(Contender contender) throws IOException {
    if (contender == Contender.LOCKED_BUFFER || contender == Contender.NVLOG_EMULATED_PMEM) {
      Libpmem.assumeInstalled();
    }
    try (Target target = contender.create(file(), RING_BYTES)) {
      assertThat(append(target.writer(0, 1, Payloads.of(50_000)), 70))
          .isGreaterThan(3L * RING_BYTES);
    }
  }

  @Test
  void aRecordLargerThanAThreadsShareIsRefused() throws IOException {
    try (Target target = Contender.BARE_FILE.create(file(), RING_BYTES)) {
      assertThatThrownBy(() -> target.writer(0, 32, new byte[40_000]))
          .hasMessage("a record of 40000 bytes does not fit in the 32768 that a thread can use");
    }
  }

  private static long append(Target.Writer writer, int times) throws IOException {
    long position = 0;
    for (int i = 0; i < times; i++) {
      position = writer.append();
    }
    return position;
  }

  private Path file() {
    return folder.resolve("log");
  }
}
