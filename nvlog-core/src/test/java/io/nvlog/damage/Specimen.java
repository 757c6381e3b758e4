package io.nvlog.damage;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Batch;
import io.nvlog.LogRecord;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.RecoveryReport;
import io.nvlog.Transaction;
import io.nvlog.engine.AriesHandler;
import io.nvlog.engine.AriesLog;
import io.nvlog.error.NvLogException;
import io.nvlog.hostile.Snapshot;
import io.nvlog.hostile.TappedHost;
import io.nvlog.internal.format.BatchLayout;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.log.BuilderImpl;
import io.nvlog.internal.medium.Host;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A small closed log with every type of frame, and what was acknowledged while writing it. */
final class Specimen {
  static final byte[] STATE = Logs.bytes("the application's state");

  /** Compensates each update with its own payload, and has no pages. */
  static final AriesHandler ECHO =
      new AriesHandler() {
        @Override
        public void redo(LogRecord record) {}

        @Override
        public void undo(LogRecord record, Compensation compensation) throws IOException {
          compensation.log(record.toByteArray());
        }
      };

  final Path folder;
  final Path ring;

  /** The payload length of each record that an append named. */
  final NavigableMap<Long, Integer> lengths = new TreeMap<>();

  Host host = TappedHost.withoutSyncs();
  long firstLsn;
  long endLsn;

  private final boolean archived;
  private final List<String> committed = new ArrayList<>();

  /** How an attempt to read a log ended. */
  sealed interface Outcome {}

  /** It gave exactly what had been committed. */
  record Intact(RecoveryReport report) implements Outcome {}

  /** It threw a named error. */
  record Refused(NvLogException error) implements Outcome {}

  private Specimen(Path folder, boolean archived) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.ring = Logs.ring(folder);
    this.archived = archived;
  }

  /** Writes a log that is all in its ring. */
  static Specimen inRing(Path folder) throws IOException {
    return new Specimen(folder, false).write(1);
  }

  /** Writes a log that is all in three segments of a kept archive. */
  static Specimen inArchive(Path folder) throws IOException {
    return new Specimen(folder, true).write(3);
  }

  private Specimen write(int rounds) throws IOException {
    try (NvLog log = builder().open()) {
      AriesLog aries = AriesLog.recover(log, ECHO);
      firstLsn = log.endLsn();
      log.checkpoint(firstLsn, STATE);
      for (int round = 0; round < rounds; round++) {
        writeRound(log, aries);
        if (archived) {
          log.archiveNow();
        }
      }
      endLsn = log.endLsn();
    }
    return this;
  }

  private void writeRound(NvLog log, AriesLog aries) throws IOException {
    for (int length : new int[] {4, 24, 25, 300}) {
      byte[] payload = Logs.numbered(lengths.size(), length);
      long lsn = log.append(payload);
      lengths.put(lsn, length);
      committed.add(describe(lsn, lsn, payload));
    }
    writeBatch(log);
    try (Transaction kept = log.begin();
        Transaction undone = aries.begin()) {
      long first = append(kept, 50);
      append(undone, 30);
      append(kept, 10);
      kept.rollbackTo(first);
      long second = append(kept, 70);
      undone.abort();
      long commitLsn = kept.commit();
      for (long lsn : new long[] {first, second}) {
        committed.add(describe(lsn, commitLsn, payloadAt(lsn)));
      }
    }
  }

  private void writeBatch(NvLog log) throws IOException {
    byte[] first = Logs.numbered(lengths.size(), 5);
    byte[] last = Logs.numbered(lengths.size() + 1, 40);
    Batch batch = log.batch();
    batch.add(first);
    batch.add(last);
    long commitLsn = batch.commit();
    committed.add(describe(commitLsn - BatchLayout.PREFIX_LENGTH - first.length, commitLsn, first));
    committed.add(describe(commitLsn, commitLsn, last));
  }

  private long append(Transaction transaction, int length) throws IOException {
    long lsn = transaction.append(Logs.numbered(lengths.size(), length));
    lengths.put(lsn, length);
    return lsn;
  }

  private byte[] payloadAt(long lsn) {
    return Logs.numbered(lengths.headMap(lsn).size(), lengths.get(lsn));
  }

  private static String describe(long lsn, long commitLsn, byte[] payload) {
    return lsn + " in " + commitLsn + ": " + HexFormat.of().formatHex(payload);
  }

  private static String describe(LogRecord record) {
    return describe(record.lsn(), record.commitLsn(), record.toByteArray());
  }

  NvLogBuilder builder() {
    NvLogBuilder builder = new BuilderImpl(ring, host).capacity(Logs.MIB).medium(Medium.PAGE_CACHE);
    return archived ? builder.archiveTo(archive()).keepArchive(true) : builder;
  }

  Path archive() {
    return Logs.archive(folder);
  }

  List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(archive())) {
      return files.filter(file -> file.toString().endsWith(".nvseg")).sorted().toList();
    }
  }

  static long firstLsnOf(Path segment) {
    return Long.parseLong(segment.getFileName().toString().substring(0, 16), 16);
  }

  /** Returns where the ring file has an LSN of the first lap. */
  static int offsetOf(long lsn) {
    return Math.toIntExact(SuperblockLayout.HEADER_LENGTH + lsn);
  }

  /** Opens and replays the log. Wrong records fail the test, and so does an error with no name. */
  Outcome open(OpenMode mode) throws IOException {
    try (NvLog log = builder().openMode(mode).open()) {
      assertThat(Logs.replayed(log).stream().map(Specimen::describe).toList()).isEqualTo(committed);
      assertThat(log.checkpointState()).isEqualTo(STATE);
      return new Intact(log.recoveryReport());
    } catch (NvLogException e) {
      assertThat(e.getMessage()).contains(folder.getFileName().toString());
      return new Refused(e);
    }
  }

  /** Requires that readers and writers are both refused, and that no file changes. */
  NvLogException refusal() throws IOException {
    Snapshot before = Snapshot.of(folder);
    Outcome reading = open(OpenMode.READ_ONLY);
    Outcome writing = open(OpenMode.CREATE_OR_OPEN);
    before.assertUnchanged();
    if (reading instanceof Refused(var first) && writing instanceof Refused(var second)) {
      assertThat(second).hasSameClassAs(first).hasMessage(first.getMessage());
      return second;
    }
    throw new AssertionError("expected two refusals, and got " + reading + " and " + writing);
  }

  /** Replays the archive alone, and returns its error, if any. No wrong record may come first. */
  NvLogException archiveError() throws IOException {
    List<String> seen = new ArrayList<>();
    try {
      NvLog.replayArchive(archive(), 0, Long.MAX_VALUE, record -> seen.add(describe(record)));
    } catch (NvLogException e) {
      assertThat(seen).isEqualTo(committed.subList(0, seen.size()));
      return e;
    }
    assertThat(seen).isEqualTo(committed);
    return null;
  }
}
