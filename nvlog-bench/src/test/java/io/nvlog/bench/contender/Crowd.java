package io.nvlog.bench.contender;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.support.Payloads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Several threads that write to a contender at once, each with its own payload. */
public final class Crowd {
  public static final int RING_BYTES = 4 << 20;
  public static final int PAYLOAD_BYTES = 200;
  private static final int THREADS = 4;
  private static final int COMMITS = 25;

  private Crowd() {}

  /** Returns the set-up that {@link #write} needs. */
  public static Config config(Path path, int records) {
    return new Config(path, RING_BYTES, false, THREADS, records, Style.ON_COMMIT, 0);
  }

  /** Creates the log, writes to it, and closes it. */
  public static void write(Contender contender, Config config) throws Exception {
    try (Target target = contender.create(config);
        var threads = Executors.newFixedThreadPool(THREADS)) {
      List<Callable<Long>> writers =
          IntStream.range(0, THREADS)
              .<Callable<Long>>mapToObj(
                  thread -> () -> append(target.writer(thread, THREADS, payload(thread)), COMMITS))
              .toList();
      for (Future<Long> done : threads.invokeAll(writers)) {
        done.get();
      }
    }
  }

  /** Commits some times, and returns the last position. */
  public static long append(Target.Writer writer, int times) throws IOException {
    long position = 0;
    for (int i = 0; i < times; i++) {
      position = writer.append();
    }
    return position;
  }

  /** Checks that these are exactly the records that {@link #write} gave. */
  public static void assertAllStored(List<byte[]> stored, int records) {
    var written = new ArrayList<ByteBuffer>();
    for (int thread = 0; thread < THREADS; thread++) {
      written.addAll(Collections.nCopies(COMMITS * records, ByteBuffer.wrap(payload(thread))));
    }
    assertThat(stored.stream().map(ByteBuffer::wrap).sorted())
        .isEqualTo(written.stream().sorted().toList());
  }

  /** Returns every copy of a payload that is in a file, whatever is around it. */
  public static List<byte[]> searchFile(Path file) throws IOException {
    String content = Files.readString(file, ISO_8859_1);
    var found = new ArrayList<byte[]>();
    for (int thread = 0; thread < THREADS; thread++) {
      var wanted = new String(payload(thread), ISO_8859_1);
      for (int at = content.indexOf(wanted); at >= 0; at = content.indexOf(wanted, at + 1)) {
        found.add(payload(thread));
      }
    }
    return found;
  }

  private static byte[] payload(int thread) {
    return Arrays.copyOf(Payloads.of(PAYLOAD_BYTES + thread), PAYLOAD_BYTES);
  }
}
