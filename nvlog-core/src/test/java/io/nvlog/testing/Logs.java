package io.nvlog.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.engine.RawLog;
import io.nvlog.error.LogFullException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Short ways to make small logs and to see what they hold. */
public final class Logs {
  public static final int MIB = 1 << 20;

  private Logs() {}

  /** Returns a builder of the smallest log in a folder, whose writers do not wait for room. */
  public static NvLogBuilder small(Path folder, Medium medium) {
    Libpmem.assumeFor(medium);
    return NvLog.builder(ring(folder)).capacity(MIB).medium(medium).fullTimeout(Duration.ZERO);
  }

  /** As {@link #small(Path, Medium)}, on the medium that is quickest everywhere. */
  public static NvLogBuilder small(Path folder) {
    return small(folder, Medium.PAGE_CACHE);
  }

  /** As {@link #small(Path, Medium)}, with an archive for which writers wait. */
  public static NvLogBuilder archiving(Path folder, Medium medium) {
    return small(folder, medium).archiveTo(archive(folder)).fullTimeout(Duration.ofMinutes(1));
  }

  public static Path ring(Path folder) {
    return folder.resolve("test.nvlog");
  }

  public static Path archive(Path folder) {
    return folder.resolve("archive");
  }

  public static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  public static String text(LogRecord record) {
    return new String(record.toByteArray(), UTF_8);
  }

  /** Returns a payload whose every byte follows from its number. */
  public static byte[] numbered(int number, int length) {
    byte[] payload = new byte[length];
    new SplittableRandom(number).nextBytes(payload);
    ByteBuffer.wrap(payload).putInt(number);
    return payload;
  }

  /** Returns the number of a {@link #numbered} payload, after checking all of it. */
  public static int number(LogRecord record) {
    int number = record.asByteBuffer().getInt();
    if (!Arrays.equals(record.toByteArray(), numbered(number, record.length()))) {
      throw new AssertionError(record + " is not what was appended as number " + number);
    }
    return number;
  }

  public static List<LogRecord> replayed(NvLog log) throws IOException {
    List<LogRecord> records = new ArrayList<>();
    log.replay(records::add);
    return records;
  }

  public static List<String> replayedTexts(NvLog log) throws IOException {
    return replayed(log).stream().map(Logs::text).toList();
  }

  public static List<Integer> replayedNumbers(NvLog log) throws IOException {
    List<Integer> numbers = new ArrayList<>();
    log.replay(record -> numbers.add(number(record)));
    return numbers;
  }

  public static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  /** Appends until not even the smallest record fits. */
  public static void fill(NvLog log) throws IOException {
    for (int length = 16_000; length > 0; length /= 25) {
      while (log.freeBytes() >= RawLog.footprint(length)) {
        log.append(new byte[length]);
      }
    }
    assertThatThrownBy(() -> log.appendAsync(new byte[100]).join())
        .isInstanceOf(LogFullException.class);
  }
}
