import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.FlushPolicy;
import io.nvlog.LogInfo;
import io.nvlog.LogRecord;
import io.nvlog.LogTail;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.RecordHandler;
import io.nvlog.RecoveryReport;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.engine.PageDiff;
import io.nvlog.engine.RawLog;
import io.nvlog.error.NvLogException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Uses the library as its manual does, in a folder, and prints what it sees. It prints nothing that
 * a later release is free to change, such as the value of an LSN or the wording of a message.
 */
public final class Tour {
  private interface Action {
    void run() throws IOException;
  }

  private Tour() {}

  public static void main(String[] args) throws Exception {
    for (Medium medium : new Medium[] {Medium.AUTO, Medium.FILE, Medium.PAGE_CACHE}) {
      Path folder = Files.createDirectory(Path.of(args[0], medium.name()));
      IO.println("On " + medium);
      try (NvLog log = builder(folder.resolve("log"), medium).open()) {
        say("medium", log.medium(), log.durability(), log.flushPolicy());
        say("limits", log.capacity(), log.maxRecordLength(), log.recoveryReport().created());
        write(log);
        read(log);
        fill(log);
      }
      manage(folder.resolve("log"), medium);
      archive(folder, medium);
      try (NvLog log = builder(folder.resolve("engine"), medium).open()) {
        engine(log);
      }
    }
    IO.println("The end");
  }

  private static NvLogBuilder builder(Path file, Medium medium) {
    return NvLog.builder(file)
        .medium(medium)
        .capacity(1 << 20)
        .flushPolicy(FlushPolicy.ON_COMMIT)
        .flushInterval(Duration.ofMillis(50))
        .fullTimeout(Duration.ZERO);
  }

  private static void write(NvLog log) throws IOException {
    log.append(bytes("array"));
    log.append(bytes("a part of it"), 2, 4);
    log.append(ByteBuffer.wrap(bytes("buffer")));
    log.append(MemorySegment.ofArray(bytes("segment")));
    log.append(6, out -> out.put(bytes("writer")));
    log.appendAsync(bytes("future")).join();
    log.flush(log.appendAsync(MemorySegment.ofArray(bytes("future segment"))).join());
    try (Transaction transaction = log.begin()) {
      transaction.append(bytes("kept"));
      long savepoint = transaction.savepoint();
      transaction.append(ByteBuffer.wrap(bytes("rolled back")));
      transaction.rollbackTo(savepoint);
      transaction.append(4, out -> out.put(bytes("last")));
      transaction.walkBack(record -> say("walk back", text(record)));
      transaction.commitAsync().join();
    }
    try (Transaction transaction = log.begin()) {
      transaction.append(MemorySegment.ofArray(bytes("aborted")));
      transaction.abort();
    }
    try (Transaction transaction = log.begin()) {
      say("an empty commit", transaction.commit() == NvLog.NO_LSN);
    }
    log.flush();
    say("counts", log.statistics().appends(), log.statistics().commits());
  }

  private static void read(NvLog log) throws IOException, InterruptedException {
    long position = log.replay(show("replay"));
    long lsn = log.append(bytes("later"));
    log.replay(lsn, show("replay from"));
    log.scan(lsn, show("scan"));
    say("read", UTF_8.decode(log.read(lsn).asByteBuffer()));
    try (LogTail tail = log.tail(position)) {
      say("poll", tail.poll(Duration.ofSeconds(30), show("tail")), tail.position() > lsn);
      say("poll at the end", tail.poll(Duration.ZERO, show("tail")));
    }
  }

  private static void fill(NvLog log) throws IOException {
    long first = log.append(bytes("first"));
    refused("too long", () -> log.append(new byte[log.maxRecordLength() + 1]));
    refused("full", () -> repeat(100, () -> log.append(new byte[50_000])));
    refused("locked", () -> NvLog.builder(log.file()).open());
    log.checkpoint(log.endLsn(), bytes("state"));
    say("freed", log.freeBytes() > log.capacity() / 2);
    refused("truncated", () -> log.replay(first, show("replay")));
    log.append(bytes("after the checkpoint"));
  }

  private static void manage(Path file, Medium medium) throws IOException {
    LogInfo info = NvLog.describe(file);
    say("described", info.capacity(), info.closedCleanly(), info.archive(), info.keepsArchive());
    NvLog.resize(file, 2 << 20);
    NvLog log = NvLog.builder(file).medium(medium).openMode(OpenMode.OPEN_ONLY).open();
    try (log) {
      RecoveryReport report = log.recoveryReport();
      say("reopened", report.closedCleanly(), report.droppedRanges(), log.id().equals(info.id()));
      say("resized", log.capacity(), new String(log.checkpointState(), UTF_8));
      log.replay(show("replay"));
    }
    refused("closed", () -> log.append(bytes("too late")));
    NvLog.delete(file);
    say("deleted", Files.notExists(file));
    Files.write(file, new byte[2 << 20]);
    Files.writeString(file, "no log", StandardOpenOption.WRITE);
    refused("no log", () -> NvLog.describe(file));
  }

  private static void archive(Path folder, Medium medium) throws IOException, InterruptedException {
    Path archive = folder.resolve("archive");
    var asked = new CountDownLatch(1);
    try (NvLog log =
        builder(folder.resolve("archived"), medium)
            .fullTimeout(Duration.ofSeconds(30))
            .archiveTo(archive)
            .keepArchive(true)
            .archiveWatermark(0.25)
            .onCheckpointNeeded(0.5, _ -> asked.countDown())
            .open()) {
      repeat(60, () -> log.append(new byte[50_000]));
      log.archiveNow();
      say("asked for a checkpoint", asked.await(30, TimeUnit.SECONDS));
    }
    long[] total = {0};
    NvLog.replayArchive(archive, 0, Long.MAX_VALUE, record -> total[0] += record.length());
    say("archived", total[0]);
    refused("no archive named", () -> builder(folder.resolve("archived"), medium).open());
  }

  private static void engine(NvLog log) throws IOException {
    byte[] page = bytes("old page");
    var handler =
        new AriesHandler() {
          @Override
          public void redo(LogRecord record) {}

          @Override
          public void undo(LogRecord record, Compensation compensation) throws IOException {
            PageDiff diff = PageDiff.parse(record.toByteArray());
            compensation.log(diff.inverse().toByteArray());
            diff.undo(page);
          }
        };
    try (Transaction transaction = AriesLog.recover(log, handler).begin()) {
      PageDiff diff = PageDiff.between(7, page, bytes("new page"));
      transaction.append(diff.toByteArray());
      diff.redo(page);
      say("changed", diff.pageId(), diff.isEmpty(), new String(page, UTF_8));
    }
    say("undone", new String(page, UTF_8));

    RawLog raw = RawLog.of(log);
    long first = raw.insert(bytes("one"), 0, 3);
    long second = raw.insert(bytes("two"), 0, 3);
    raw.awaitDurable(second);
    say("dense", second - first == RawLog.footprint(3), RawLog.footprint(3));
    raw.scanWritten(first, (_, all, at, length) -> say("raw", new String(all, at, length, UTF_8)));
  }

  private static RecordHandler show(String what) {
    return record -> say(what, text(record), record.endsTransaction());
  }

  private static void refused(String what, Action action) throws IOException {
    try {
      action.run();
      throw new AssertionError(what + " was not refused");
    } catch (NvLogException e) {
      say(what, e.getClass().getName());
    }
  }

  private static void repeat(int times, Action action) throws IOException {
    for (int i = 0; i < times; i++) {
      action.run();
    }
  }

  private static void say(String what, Object... values) {
    IO.println(what + ": " + Arrays.toString(values));
  }

  private static String text(LogRecord record) {
    return new String(record.toByteArray(), UTF_8);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
