package io.nvlog.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.Batch;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.Transaction;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A log that goes through power cuts, and the notes of all that it was told and has answered. */
final class Subject {
  final Path ring;
  final Medium medium;

  private final Archiving archiving;
  private final Map<Integer, Commit> commits = new ConcurrentHashMap<>();

  /** Numbers the commits, and orders their beginnings and returns. */
  private final AtomicInteger clock = new AtomicInteger();

  private final AtomicInteger flushedAt = new AtomicInteger();
  private final AtomicLong checkpointLsn = new AtomicLong();
  private volatile boolean created;

  enum Archiving {
    NONE,
    DELETED,
    KEPT
  }

  /** A commit that has not returned has no LSN, and returns at the end of time. */
  private record Commit(int records, long lsn, int returnedAt) {}

  /** What a check found. Only {@code PAGE_CACHE} may lose a commit that was acknowledged. */
  record Findings(int survived, int lost, boolean reported, boolean hadHole) {}

  Subject(Path ring, Medium medium, Archiving archiving) {
    this.ring = ring;
    this.medium = medium;
    this.archiving = archiving;
  }

  NvLog open() throws IOException {
    NvLogBuilder builder =
        NvLog.builder(ring)
            .capacity(Logs.MIB)
            .medium(medium)
            .openMode(created ? OpenMode.OPEN_ONLY : OpenMode.CREATE_OR_OPEN)
            .flushInterval(Duration.ofMillis(archiving == Archiving.NONE ? 1000 : 30))
            .fullTimeout(Duration.ofMillis(50));
    if (archiving != Archiving.NONE) {
      builder
          .archiveTo(Path.of(ring + ".archive"))
          .keepArchive(archiving == Archiving.KEPT)
          .archiveWatermark(0.05);
    }
    NvLog log = builder.open();
    created = true;
    return log;
  }

  /** Commits in one of the ways that there are. */
  void commit(NvLog log) throws IOException {
    int number = clock.incrementAndGet();
    int way = Integer.remainderUnsigned(number * 0x9e3779b9 >>> 8, 3);
    byte[] payload = Logs.numbered(number, 4 + number * 997 % 3000);
    int records = way == 0 ? 1 : 2;
    commits.put(number, new Commit(records, NvLog.NO_LSN, Integer.MAX_VALUE));
    long lsn;
    if (way == 0) {
      lsn = log.append(payload);
    } else if (way == 1) {
      Batch batch = log.batch();
      batch.add(payload);
      batch.add(payload);
      lsn = batch.commit();
    } else {
      try (Transaction transaction = log.begin()) {
        transaction.append(payload);
        transaction.append(payload);
        lsn = transaction.commit();
      }
    }
    commits.put(number, new Commit(records, lsn, clock.incrementAndGet()));
  }

  void flush(NvLog log) throws IOException {
    int now = clock.get();
    log.flush();
    flushedAt.accumulateAndGet(now, Math::max);
  }

  /** Keeps a good stretch of the log, so that there are commits to check. One thread calls it. */
  void checkpointIfDue(NvLog log) throws IOException {
    long lsn = log.endLsn() - Logs.MIB / 4;
    if (lsn > log.checkpointLsn() + Logs.MIB / 8) {
      log.checkpoint(lsn);
      checkpointLsn.set(lsn);
    }
  }

  /** Holds a log that has just been recovered against the notes. What it has is final from now. */
  Findings check(NvLog log) throws IOException {
    assertThat(log.checkpointLsn())
        .as("%s: checkpoint", ring)
        .isGreaterThanOrEqualTo(checkpointLsn.get());
    long fromLsn = archiving == Archiving.KEPT ? 0 : log.checkpointLsn();
    Map<Integer, Commit> found = new HashMap<>();
    log.replay(
        fromLsn,
        record ->
            found.merge(
                Logs.number(record),
                new Commit(1, record.commitLsn(), 0),
                (first, _) -> new Commit(first.records() + 1, first.lsn(), 0)));
    found.forEach(
        (number, commit) -> {
          Commit told = commits.get(number);
          if (told == null
              || told.records() != commit.records()
              || (told.lsn() != NvLog.NO_LSN && told.lsn() != commit.lsn())) {
            throw new AssertionError(ring + ": has " + commit + ", but was told " + told);
          }
        });
    int newest = found.keySet().stream().mapToInt(number -> number).max().orElse(0);
    int lost = 0;
    for (Map.Entry<Integer, Commit> entry : commits.entrySet()) {
      Commit told = entry.getValue();
      if (told.lsn() != NvLog.NO_LSN
          && told.lsn() >= fromLsn
          && !found.containsKey(entry.getKey())) {
        lost++;
        if (medium == Medium.FILE || told.returnedAt() <= Math.max(flushedAt.get(), newest)) {
          throw new AssertionError(
              "%s: lost %s; flushed at %d, newest survivor began at %d; %s"
                  .formatted(ring, told, flushedAt.get(), newest, log.recoveryReport()));
        }
      }
    }
    int survived =
        (int) found.keySet().stream().filter(n -> commits.get(n).returnedAt() > 0).count();
    commits.clear();
    commits.putAll(found);
    var report = log.recoveryReport();
    return new Findings(survived, lost, report.machineCrashAssumed(), report.orphanedRecords() > 0);
  }
}
