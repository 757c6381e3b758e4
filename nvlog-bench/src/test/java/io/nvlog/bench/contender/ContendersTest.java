package io.nvlog.bench.contender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.NvLog;
import io.nvlog.bench.Libpmem;
import io.nvlog.bench.support.Payloads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A baseline that skipped its work would make every ratio meaningless. */
final class ContendersTest {
  private static final int RING_BYTES = 1 << 20;
  private static final int RECORDS = 3;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"FLOOR", "BARE_FILE"})
  void aFloorWritesThePayloadWithinItsThreadsShare(Contender contender) throws IOException {
    assumeRunnable(contender);
    byte[] payload = Payloads.of(100_001);
    int offset = 0;
    try (Target target = contender.create(oneWriter())) {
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

  @ParameterizedTest
  @CsvSource({"LOCKED_BUFFER, 256", "NV_DISK, 216", "NV_DISK_DECENTRALIZED, 216"})
  void aCentralLogHoldsEveryConcurrentRecordInLsnOrder(Contender contender, int footprint)
      throws Exception {
    ByteBuffer ring = written(contender);
    var stored = new ArrayList<byte[]>();
    for (int at = 0; ring.getInt(at + RecordFrame.LENGTH_OFFSET) != 0; at += footprint) {
      assertThat(ring.getLong(at + RecordFrame.LSN_OFFSET)).isEqualTo(at);
      stored.add(checkedPayload(ring, at));
    }
    Crowd.assertAllStored(stored, RECORDS);
  }

  @Test
  void eachDistributedLogHoldsItsThreadsRecordsInClockOrder() throws Exception {
    ByteBuffer ring = written(Contender.DISTRIBUTED);
    var stored = new ArrayList<byte[]>();
    for (int log = 0; log < ring.capacity(); log += ring.capacity() / 4) {
      long clock = 0;
      for (int at = log; ring.getInt(at + RecordFrame.LENGTH_OFFSET) != 0; at += 256) {
        assertThat(ring.getLong(at + RecordFrame.LSN_OFFSET)).isEqualTo(++clock);
        stored.add(checkedPayload(ring, at));
      }
    }
    Crowd.assertAllStored(stored, RECORDS);
  }

  @Test
  void fangsRestartAnalysisFindsEveryRecord() throws Exception {
    assumeRunnable(Contender.FANG);
    Crowd.write(Contender.FANG, Crowd.config(file(), RECORDS));
    Crowd.assertAllStored(restartAnalysis(), RECORDS);
  }

  @Test
  void fangsLogEndsAtItsLastRecordOnALaterLap() throws Exception {
    assumeRunnable(Contender.FANG);
    byte[] payload = Payloads.of(100_000);
    try (Target target = Contender.FANG.create(oneWriter())) {
      Crowd.append(target.writer(0, 1, payload), 10 + 2);
    }
    assertThat(restartAnalysis()).containsExactly(payload, payload);
  }

  @ParameterizedTest
  @EnumSource(names = {"NVLOG_EMULATED_PMEM", "NVLOG_FILE", "NVLOG_PAGE_CACHE"})
  void nvlogReplaysEveryConcurrentTransaction(Contender contender) throws Exception {
    assumeRunnable(contender);
    Crowd.write(contender, Crowd.config(file(), RECORDS));
    var stored = new ArrayList<byte[]>();
    try (NvLog log = NvLog.builder(file()).open()) {
      log.replay(record -> stored.add(record.toByteArray()));
    }
    Crowd.assertAllStored(stored, RECORDS);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"LOCKED_BUFFER", "NV_DISK.*", "NVLOG_[EF].*", "NVLOG_PAGE_CACHE"},
      mode = EnumSource.Mode.MATCH_ANY)
  void aLogGoesOnPastTheEndOfItsRing(Contender contender) throws IOException {
    assumeRunnable(contender);
    try (Target target = contender.create(oneWriter())) {
      assertThat(Crowd.append(target.writer(0, 1, Payloads.of(50_000)), 70))
          .isGreaterThan(3L * RING_BYTES);
    }
    assertThat(Files.size(file())).isLessThan(2 * RING_BYTES);
  }

  @Test
  void aRecordLargerThanAThreadsShareIsRefused() throws IOException {
    try (Target target = Contender.BARE_FILE.create(oneWriter())) {
      assertThatThrownBy(() -> target.writer(0, 32, new byte[40_000]))
          .hasMessage("a record of 40000 bytes does not fit in the 32768 that a thread can use");
    }
  }

  @Test
  void aLoadThatAContenderWouldIgnoreIsRefused() {
    assertThatThrownBy(() -> Contender.MASHONA.create(Crowd.config(file(), RECORDS)))
        .hasMessage("Mashona is measured with single appends only");
    var slow = new Config(file(), RING_BYTES, false, 1, 1, Style.ON_COMMIT, 500);
    assertThatThrownBy(() -> Contender.LIBPMEMLOG.create(slow))
        .hasMessage("libpmemlog cannot emulate a write latency");
  }

  private List<byte[]> restartAnalysis() throws IOException {
    ByteBuffer ring = ByteBuffer.wrap(Files.readAllBytes(file())).order(ByteOrder.nativeOrder());
    var stored = new ArrayList<byte[]>();
    for (int at = FangLog.HEADER_BYTES; ring.getLong(at) != 0; ) {
      int length = (int) ring.getLong(at);
      int next = at + Cursor.toCacheLines(length);
      assertThat(ring.get(next - 1)).as("the end bit").isOne();
      stored.add(Arrays.copyOfRange(ring.array(), at + FangLog.PAYLOAD_OFFSET, at + length - 1));
      at = next;
    }
    return stored;
  }

  private ByteBuffer written(Contender contender) throws Exception {
    assumeRunnable(contender);
    Crowd.write(contender, Crowd.config(file(), RECORDS));
    return ByteBuffer.wrap(Files.readAllBytes(file()));
  }

  private static byte[] checkedPayload(ByteBuffer ring, int at) {
    var payload = new byte[ring.getInt(at + RecordFrame.LENGTH_OFFSET)];
    ring.get(at + RecordFrame.PAYLOAD_OFFSET, payload);
    var checksum = new CRC32C();
    checksum.update(payload);
    assertThat(ring.getInt(at + RecordFrame.CHECKSUM_OFFSET)).isEqualTo((int) checksum.getValue());
    return payload;
  }

  private static void assumeRunnable(Contender contender) {
    var onLibpmem =
        EnumSet.of(
            Contender.FLOOR,
            Contender.LOCKED_BUFFER,
            Contender.DISTRIBUTED,
            Contender.FANG,
            Contender.NVLOG_EMULATED_PMEM);
    if (onLibpmem.contains(contender)) {
      Libpmem.assumeInstalled();
    }
  }

  @ParameterizedTest
  @CsvSource({"ON_COMMIT, 1, 4096, 4160", "DIFFERENCE, 1, 16, 128", "BATCH, 100, 32, 3648"})
  void eachStyleWritesItsOwnKindOfRecord(Style style, int records, int size, long logBytes)
      throws IOException {
    var config = new Config(file(), 1 << 20, false, 1, records, style, 0);
    try (Target target = Contender.NVLOG_FILE.create(config)) {
      long before = target.writtenBytes();
      target.writer(0, 1, new byte[size]).append();
      assertThat(target.writtenBytes() - before).isEqualTo(logBytes);
    }
  }

  private Config oneWriter() {
    return new Config(file(), RING_BYTES, false, 1, 1, Style.ON_COMMIT, 0);
  }

  private Path file() {
    return folder.resolve("log");
  }
}
