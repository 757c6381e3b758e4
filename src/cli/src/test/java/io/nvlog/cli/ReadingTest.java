package io.nvlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.Transaction;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Disk;
import io.nvlog.testing.Logs;
import io.nvlog.testing.RingBytes;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code info}, {@code dump} and {@code verify}. */
class ReadingTest {
  @TempDir Path folder;
  Path ring;
  Path archive;

  @BeforeEach
  void nameFiles() {
    ring = Logs.ring(folder);
    archive = Logs.archive(folder);
  }

  @Test
  void infoTellsInUseFromCrashedAndClosed() throws IOException {
    Path crashed = folder.resolve("crashed");
    long lsn;
    try (NvLog log = Sample.builder(ring).open()) {
      lsn = Sample.append(log, "a", "b")[1];
      log.checkpoint(lsn, Logs.bytes("snapshot-7"));
      Files.copy(ring, crashed);
      assertThat(Tool.run("info", "--json", ring).exits(0).one("info"))
          .containsEntry("state", "in-use")
          .containsEntry("id", log.id().toString());
      assertThat(Tool.run("verify", ring).exits(0).out()).contains("in use", "1 frame,");
      log.append(Logs.bytes("the writer goes on"));
    }
    assertThat(Tool.run("info", "--json", crashed).one("info")).containsEntry("state", "crashed");
    assertThat(Tool.run("info", ring).exits(0).out())
        .contains("closed cleanly", "\"snapshot-7\"", "1.0 MiB")
        .containsPattern("checkpoint LSN +" + lsn);
  }

  @Test
  void dumpSelectsByRangeAndByTransaction() throws IOException {
    long first;
    long between;
    long commit;
    try (NvLog log = Sample.builder(ring).open();
        Transaction tx = log.begin()) {
      log.append(Logs.bytes("before"));
      first = tx.append(new byte[200]);
      between = log.append(Logs.bytes("between"));
      commit = tx.commit();
      log.append(Logs.bytes("after"));
    }
    assertThat(Tool.run("dump", "--json", "--tx", first, ring).exits(0).numbers("frame", "lsn"))
        .containsExactly(first, commit);
    String inside = "0x" + Long.toHexString(first + 130);
    assertThat(
            Tool.run("dump", "--json", "--from", inside, "--to", between, ring)
                .numbers("frame", "lsn"))
        .containsExactly(first, between);
    assertThat(Tool.run("dump", "--tx", between, "--max-bytes", 3, ring).out())
        .isEqualTo("%d single       tx=%d length=7 \"bet\"...\n", between, between);
    assertThat(Tool.run("dump", "--from", 1L << 50, ring).exits(0).err()).contains("no frame");
  }

  @Test
  void neitherPayloadsNorLabelsNorPathsReachTheTerminal() throws IOException {
    byte[] everyByte = new byte[256];
    for (int i = 0; i < everyByte.length; i++) {
      everyByte[i] = (byte) i;
    }
    Path odd = folder.resolve("a\033[2J\n\"\\.nvlog");
    try (NvLog log = Sample.builder(odd).archiveTo(folder.resolve("b\033]0;x\007")).open()) {
      log.checkpoint(log.endLsn(), new RingLabel("/db\u009b\u202e", new UUID(1, 2), true).encode());
      log.append(everyByte);
      Sample.append(log, "\033[31m\"red\"", "caf\u00e9 \ud83d\ude00");
    }
    assertThat(Tool.run("dump", odd).exits(0).out()).contains("\"\\x1b[31m\\\"red\\\"\"");
    assertThat(Tool.run("info", odd).out()).contains("a\\u001b[2J\\u000a", "/db\\u009b\\u202e");
    assertThat(Tool.run("info", "--json", odd).one("info"))
        .containsEntry("path", odd.toString())
        .containsEntry("derbyDatabase", "/db\u009b\u202e");
    var frames = Tool.run("dump", "--json", odd).all("frame");
    assertThat(Base64.getDecoder().decode((String) frames.get(0).get("payload")))
        .isEqualTo(everyByte);
    assertThat(frames.get(1)).doesNotContainKey("text");
    assertThat(frames.get(2)).containsEntry("text", "caf\u00e9 \ud83d\ude00");
    Tool.run("verify", folder.resolve("\033c\n")).fails(3, "\\u001bc\\u000a: no such file");
    Tool.run("dump", "--from", "\033c", odd).fails(2, "\\u001bc");
  }

  @Test
  void dumpAndVerifyNameEveryDamagedRangeAndGoOn() throws IOException {
    long[] lsns = Sample.singles(ring, "a", "b".repeat(100), "c", "d", "e");
    RingBytes.flip(ring, RingBytes.offsetOf(lsns[1]) + 100);
    Sample.harm(ring, lsns[3]);
    for (String command : List.of("verify", "dump")) {
      Tool run = Tool.run(command, "--json", ring).exits(1);
      assertThat(run.numbers("damaged", "fromLsn")).containsExactly(lsns[1], lsns[3]);
      assertThat(run.numbers("damaged", "toLsn")).containsExactly(lsns[2], lsns[4]);
      assertThat(run.numbers("damaged", "offset")).startsWith(RingBytes.offsetOf(lsns[1]));
    }
    assertThat(Tool.run("dump", "--json", ring).numbers("frame", "lsn"))
        .containsExactly(lsns[0], lsns[2], lsns[4]);
    Tool.run("dump", "--from", lsns[2], "--to", lsns[2], ring).exits(0);
    Tool.run("dump", "--from", lsns[1] + 64, "--to", lsns[2], ring).exits(1);
  }

  @Test
  void aHeaderCopyAndAShortFileAreDamage() throws IOException {
    long[] lsns = Sample.singles(ring, "a", "b", "c");
    RingBytes.flip(ring, 0);
    assertThat(Tool.run("verify", ring).exits(1).out()).contains("header's two copies", "3 frames");
    RingBytes.cut(ring, RingBytes.offsetOf(lsns[1]) + 10);
    for (String command : List.of("info", "verify")) {
      assertThat(Tool.run(command, ring).exits(1).out())
          .contains("LSN %d to %d".formatted(lsns[1], lsns[2] + 64), "cut short");
    }
    RingBytes.flip(ring, SuperblockLayout.COPY_LENGTH + 30);
    Tool.run("verify", ring).fails(1, "both copies of the header are unreadable");
    Tool.run("salvage", ring, folder.resolve("new")).fails(3, "both copies");
  }

  @Test
  void aBadSectorCostsOnlyItsPage() throws IOException {
    String[] texts = new String[200];
    Arrays.fill(texts, "one line");
    Sample.singles(ring, texts);
    long badOffset = RingBytes.offsetOf(8192) + 5;
    Disk disk =
        beforeEachRead(
            (offset, length) -> {
              if (offset <= badOffset && badOffset < offset + length) {
                throw new IOException("Input/output error");
              }
            });
    assertThat(Tool.runOn(disk, "verify", "--json", ring).exits(1).one("damaged"))
        .containsEntry("fromLsn", 8192)
        .containsEntry("toLsn", 12288)
        .containsEntry("reason", "the file cannot be read: Input/output error");
  }

  @Test
  void whatAWriterOverwritesDuringTheReadingIsNotDamage() throws IOException {
    try (NvLog log = Sample.builder(ring).open()) {
      Sample.append(log, "a", "b");
      log.checkpoint(log.checkpointLsn(), Logs.bytes("puts the horizon in the header"));
      Disk disk =
          beforeEachRead(
              (offset, _) -> {
                while (offset >= SuperblockLayout.HEADER_LENGTH && log.endLsn() < 2 * Logs.MIB) {
                  log.append(new byte[100_000]);
                  log.checkpoint(log.endLsn());
                }
              });
      Tool run = Tool.runOn(disk, "verify", "--json", ring).exits(0);
      assertThat(run.numbers("overtaken", "fromLsn")).containsExactly(4096L);
      assertThat(run.one("summary")).containsEntry("uncheckedBytes", 128);
    }
  }

  @Test
  void everyFaultOfAnArchiveIsNamed() throws IOException {
    long[] lsns = Sample.archived(ring, archive, "0", "1", "2", "3", "4", "5", "6");
    Sample.archived(folder.resolve("other"), folder.resolve("others"), "0", "1", "2", "3", "4");
    Tool.run("verify", archive).exits(0);
    List<Path> segments = Sample.segments(archive);
    RingBytes.flip(segments.get(0), 20);
    Files.delete(segments.get(1));
    RingBytes.flip(segments.get(2), 64 + 40);
    Files.write(
        segments.get(4), Files.readAllBytes(Sample.segments(folder.resolve("others")).get(4)));
    RingBytes.cut(segments.get(6), 70);
    Files.delete(archive.resolve("archive.id"));
    for (Path path : List.of(ring, archive)) {
      Tool run = Tool.run("dump", "--json", path).exits(1);
      assertThat(run.numbers("frame", "lsn")).containsExactly(lsns[0], lsns[3], lsns[5]);
      assertThat(run.numbers("damaged", "fromLsn"))
          .containsExactly(lsns[1], lsns[2], lsns[4], lsns[6]);
      assertThat(run.all("problem"))
          .extracting(problem -> Path.of((String) problem.get("file")).getFileName())
          .containsExactly(
              Path.of("archive.id"),
              segments.get(0).getFileName(),
              segments.get(4).getFileName(),
              segments.get(6).getFileName());
    }
    Path lone = Files.copy(segments.get(3), folder.resolve("lone.bak"));
    assertThat(Tool.run("dump", "--json", lone).exits(0).one("frame")).containsEntry("text", "3");
  }

  @Test
  void aMovedArchiveCanBeNamed() throws IOException {
    Sample.archived(ring, archive, "a", "b");
    Path moved = Files.move(archive, folder.resolve("moved"));
    assertThat(Tool.run("verify", ring).exits(1).out()).contains("--archive", "no segment holds");
    assertThat(Tool.run("verify", "--archive", moved, ring).exits(0).out()).contains("2 frames");
  }

  @Test
  void aCopyIsNeverCheckedWithTheOriginalsArchive(@TempDir Path backup) throws IOException {
    Sample.archived(ring, archive, "a", "b");
    Path copy = Files.copy(ring, Logs.ring(backup));
    assertThat(Tool.run("verify", copy).exits(1).out())
        .contains("no archive was read, because this is a copy of", "0 records");

    Path copiedArchive = Files.createDirectory(Logs.archive(backup));
    for (String name : archive.toFile().list()) {
      Files.copy(archive.resolve(name), copiedArchive.resolve(name));
    }
    assertThat(Tool.run("verify", copy).exits(0).out()).contains("2 records");
    Path harmed = Sample.segments(copiedArchive).getLast();
    RingBytes.flip(harmed, 64 + 40);
    assertThat(Tool.run("verify", "--json", copy).exits(1).one("damaged"))
        .containsEntry("file", harmed.toRealPath().toString());
    Tool.run("verify", ring).exits(0);
  }

  @Test
  void readingLeavesEveryByteAndEveryEntryAsItWas() throws IOException {
    Path crashed = folder.resolve("crashed");
    Path damaged = folder.resolve("damaged");
    Sample.archived(ring, archive, "a", "b");
    Files.writeString(archive.resolve("0000000000002000.nvseg.partial"), "a leftover");
    try (NvLog log = Sample.builder(damaged).open()) {
      long last = Sample.append(log, "a", "b")[1];
      Files.copy(damaged, crashed);
      Sample.harm(crashed, last);
    }
    Sample.harm(damaged, 4096);
    Files.createFile(folder.resolve("crashed.lock"));
    Map<Path, List<Object>> before = everything(folder);
    for (String command : List.of("info", "dump", "verify")) {
      for (Path path : List.of(ring, archive, Sample.segments(archive).getFirst(), crashed)) {
        Tool.run(command, path).exits(0);
      }
      Tool.run(command, damaged).exits(command.equals("info") ? 0 : 1);
      Tool.run(command, folder.resolve("absent")).exits(3);
    }
    assertThat(everything(folder)).isEqualTo(before);
  }

  /** A folder's time shows even an entry that came and went. */
  static Map<Path, List<Object>> everything(Path folder) throws IOException {
    Map<Path, List<Object>> found = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        byte[] bytes = Files.isRegularFile(path) ? Files.readAllBytes(path) : new byte[0];
        found.put(path, List.of(Files.getLastModifiedTime(path), ByteBuffer.wrap(bytes)));
      }
    }
    return found;
  }

  interface ReadHook {
    void before(long offset, int length) throws IOException;
  }

  static Disk beforeEachRead(ReadHook hook) {
    return (Disk)
        Proxy.newProxyInstance(
            Disk.class.getClassLoader(),
            new Class<?>[] {Disk.class},
            (_, method, args) -> {
              Object result;
              try {
                result = method.invoke(Tool.DISK, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              return result instanceof Disk.Input input ? new Hooked(input, hook) : result;
            });
  }

  private record Hooked(Disk.Input input, ReadHook hook) implements Disk.Input {
    @Override
    public void read(long offset, byte[] target, int from, int length) throws IOException {
      hook.before(offset, length);
      input.read(offset, target, from, length);
    }

    @Override
    public void close() throws IOException {
      input.close();
    }
  }
}
