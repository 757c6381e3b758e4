package io.nvlog.internal.backup;

import io.nvlog.internal.backup.Catalog.Entry;
import io.nvlog.internal.format.BackupPoint;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.FrameType;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.MarksLayout;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.Checkpoint;
import io.nvlog.internal.format.TimeMarks;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a restore takes from a backup.
 *
 * @param cutLsn the frame boundary at which the restored history ends
 * @param source the superblock of the oldest backup that reaches the cut
 * @param checkpoint the newest one that a backup recorded and that is not above the cut
 * @param start how far back the log could be read when it had that checkpoint
 * @param marks the times of the commits from that start to the cut
 */
record RestorePlan(
    long cutLsn, Superblock source, Checkpoint checkpoint, LogStart start, TimeMarks marks) {

  private static final String FREED = "the log had freed that history before a backup copied it";
  private static final String CANNOT_UNDO =
      "a transaction that was open then has to be undone, and began before the backup's oldest"
          + " record; choose an LSN after its rollback";

  /** Works out how to reach a target. */
  static RestorePlan of(Catalog catalog, RestoreTarget target) throws IOException {
    List<Entry> entries = catalog.entries();
    String name = nameOf(target);
    long position =
        switch (target) {
          case RestoreTarget.End _ -> entries.getLast().endLsn();
          case RestoreTarget.Lsn(long lsn) ->
              Math.clamp(lsn, Superblock.FIRST_LSN - 1, Long.MAX_VALUE - 1) + 1;
          case RestoreTarget.Time(Instant time) -> positionAt(catalog, time);
        };
    if (position > entries.getLast().endLsn()) {
      throw catalog.unreachable(name, "the newest backup ends before that");
    }
    // Of backups with the same end, the newest has the newest checkpoint and subscriptions.
    int index = 0;
    while (entries.get(index).endLsn() < position
        || (index + 1 < entries.size()
            && entries.get(index + 1).endLsn() == entries.get(index).endLsn())) {
      index++;
    }
    if (position < entries.get(index).earliestLsn()) {
      boolean hasFrames = position >= entries.get(index).runLsn();
      throw catalog.unreachable(name, hasFrames ? "it has no checkpoint that early" : FREED);
    }
    Superblock source = catalog.point(index).block();
    source.jumps().check(catalog.folder().path(), position);
    var parts = new PartReader(catalog.folder(), catalog.manifest(), source.identity());
    try (var cursor = new FrameCursor(new Frame(source.identity().salt()), parts)) {
      long endLsn = source.stableLsn();
      long cutLsn =
          position == endLsn
              ? endLsn
              : cursor.frameAtOrAfter(position, parts.boundaryAtOrBefore(position), endLsn);
      return withCheckpoint(catalog, index, cursor, cutLsn)
          .orElseThrow(() -> catalog.unreachable(name, CANNOT_UNDO));
    }
  }

  private static String nameOf(RestoreTarget target) {
    return switch (target) {
      case RestoreTarget.End _ -> "its end";
      case RestoreTarget.Lsn(long lsn) -> "LSN " + lsn;
      case RestoreTarget.Time(Instant time) -> time.toString();
    };
  }

  /** The first backup after a time has the finest marks for it, since marks thin out with age. */
  private static long positionAt(Catalog catalog, Instant time) throws IOException {
    long earlierEndLsn = Superblock.FIRST_LSN;
    for (int i = 0; i < catalog.entries().size(); i++) {
      Entry entry = catalog.entries().get(i);
      if (time.isBefore(entry.taken().plusMillis(1))) {
        if (!time.isBefore(entry.taken())) {
          return entry.endLsn();
        }
        long position = catalog.point(i).block().marks().positionAt(time);
        if (position == Superblock.FIRST_LSN && entry.runLsn() > earlierEndLsn) {
          throw catalog.unreachable(time.toString(), FREED);
        }
        return Math.max(position, earlierEndLsn);
      }
      earlierEndLsn = entry.endLsn();
    }
    throw catalog.unreachable(time.toString(), "the newest backup was taken before that");
  }

  private static Optional<RestorePlan> withCheckpoint(
      Catalog catalog, int index, FrameCursor cursor, long cutLsn) throws IOException {
    Superblock source = catalog.point(index).block();
    long runLsn = catalog.entries().get(index).runLsn();
    int oldest = index;
    for (int i = index; i >= 0 && catalog.entries().get(i).runLsn() == runLsn; oldest = i--) {
      BackupPoint point = catalog.point(i);
      Checkpoint checkpoint = point.block().checkpoint();
      if (Math.max(checkpoint.lsn(), checkpoint.retainedLsn()) > cutLsn) {
        continue;
      }
      long neededLsn = oldestToUndo(cursor, cutLsn, point, runLsn);
      if (neededLsn >= runLsn) {
        LogStart start = point.block().start();
        return Optional.of(
            new RestorePlan(
                cutLsn,
                source,
                new Checkpoint(checkpoint.lsn(), neededLsn, checkpoint.state()),
                new LogStart(start.position(), Math.min(start.frameLsn(), neededLsn)),
                marks(catalog, i, index, cutLsn)));
      }
    }
    if (runLsn > Superblock.FIRST_LSN) {
      return Optional.empty();
    }
    return Optional.of(
        new RestorePlan(
            cutLsn,
            source,
            new Checkpoint(runLsn, runLsn, new byte[0]),
            new LogStart(runLsn, runLsn),
            marks(catalog, oldest, index, cutLsn)));
  }

  /**
   * A checkpoint lets go of a transaction that was rolled back by the time it was taken. If the cut
   * comes before that rollback ends, the restored log has to undo the transaction, and needs it.
   */
  private static long oldestToUndo(FrameCursor cursor, long cutLsn, BackupPoint point, long runLsn)
      throws IOException {
    long endLsn = point.endLsn();
    long neededLsn = point.block().checkpoint().retainedLsn();
    Set<Long> beganEarlier = new HashSet<>();
    for (long lsn = cutLsn; lsn < endLsn && neededLsn > Superblock.FIRST_LSN; ) {
      cursor.skim(lsn, endLsn);
      if (cursor.type() == FrameType.ROLLBACK && cursor.transactionId() < runLsn) {
        beganEarlier.add(cursor.transactionId());
      } else if (cursor.type().takesBack()) {
        neededLsn = Math.min(neededLsn, cursor.transactionId());
      }
      lsn = cursor.endLsn();
    }
    // An undo that logs no compensation leaves a rollback frame. So does a transaction with nothing
    // to undo, for whose sake no restore should be refused. A recovery goes by the updates it sees.
    for (long lsn = neededLsn; lsn >= runLsn && lsn < cutLsn && !beganEarlier.isEmpty(); ) {
      cursor.skim(lsn, endLsn);
      if (cursor.type() == FrameType.UPDATE && beganEarlier.contains(cursor.transactionId())) {
        return cursor.transactionId();
      }
      lsn = cursor.endLsn();
    }
    return neededLsn;
  }

  /** Joins the marks of several backups, and thins them as a log does. */
  private static TimeMarks marks(Catalog catalog, int first, int last, long cutLsn)
      throws IOException {
    TimeMarks marks = TimeMarks.NONE;
    for (int i = first; i <= last; i++) {
      Superblock block = catalog.point(i).block();
      TimeMarks more = block.marks().upTo(cutLsn);
      while (more.endLsn() > marks.endLsn()) {
        marks = marks.plus(more.atOrAfter(marks.endLsn() + 1).orElseThrow());
      }
      marks = marks.within(MarksLayout.room(block));
    }
    return marks;
  }
}
