package io.nvlog.internal.format;

import io.nvlog.error.ArchiveMismatchException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.SortedMap;

/**
 * Everything that a log knows before it reads a frame. {@link SuperblockLayout} has its bytes.
 *
 * @param identity which log this is
 * @param capacity the size of the ring in bytes
 * @param run how the current or last writer ran
 * @param archive where the archive is; the empty folder means none
 * @param checkpoint the newest checkpoint
 * @param headLsn where the ring starts
 * @param stableLsn everything below is whole and on stable storage; the end, after a clean close
 * @param extensions the format version, and what later releases add
 */
public record Superblock(
    LogIdentity identity,
    long capacity,
    Run run,
    ArchiveSetting archive,
    Checkpoint checkpoint,
    long headLsn,
    long stableLsn,
    Extensions extensions) {

  /** The LSN of a log's first frame. */
  public static final long FIRST_LSN = LimitWord.GRAIN;

  /** The smallest ring. */
  public static final long MIN_CAPACITY = 1L << 20;

  /** The largest ring. */
  public static final long MAX_CAPACITY = 1L << 44;

  /** What recovery does at a hole, which follows from what the writer acknowledged. */
  public enum AtHole {
    /** The log was closed, and has none. */
    CLOSED,

    /** Every commit waited for all before it, so nothing after a hole was acknowledged. */
    STOP,

    /** Commits did not wait, and each was durable by itself. */
    STEP_OVER,

    /** Format 1 only: as {@link #STEP_OVER_CLAIMED}, with no claims to go by. */
    STEP_OVER_ON_SAME_BOOT,

    /** Commits were only in memory, and each waited for all before it to be there. */
    STOP_UNSYNCED,

    /**
     * Commits were only in memory, and did not wait. On the same boot and mount, step over what the
     * {@link ClaimPage} shows a writer to have died in. Stop at any other hole. After a remount, do
     * so only if the ring is exactly as a kill would have left it.
     */
    STEP_OVER_CLAIMED;

    /** Tells whether acknowledged commits were only in memory. */
    public boolean wasUnsynced() {
      return this == STEP_OVER_ON_SAME_BOOT || this == STOP_UNSYNCED || this == STEP_OVER_CLAIMED;
    }

    /** Tells whether no commit was acknowledged while there was a hole before it. */
    public boolean stops() {
      return this == STOP || this == STOP_UNSYNCED;
    }
  }

  /**
   * How a writer ran.
   *
   * @param atHole what the next recovery does at a hole
   * @param bootId the boot of the operating system, or 0 if that was unknown
   * @param fileIdentity the file that was written, which tells it from a copy
   */
  public record Run(AtHole atHole, long bootId, long fileIdentity) {
    /** Tells whether commits that were only in memory may be gone, as seen from a boot. */
    public boolean machineCrashAssumed(long currentBootId) {
      boolean sameBoot = currentBootId != 0 && currentBootId == bootId;
      return !sameBoot && atHole.wasUnsynced();
    }
  }

  /**
   * The archive of a log.
   *
   * @param folder its absolute path, or the empty string
   * @param keep whether segments below the checkpoint stay
   */
  public record ArchiveSetting(String folder, boolean keep) {
    /** No archive. */
    public static final ArchiveSetting NONE = new ArchiveSetting("", false);

    /** Tells whether there is an archive. */
    public boolean exists() {
      return !folder.isEmpty();
    }

    /** Returns the folder of a ring's archive, which a JVM in another locale may have recorded. */
    public Path path(Path ring) throws ArchiveMismatchException {
      try {
        return Path.of(folder);
      } catch (InvalidPathException e) {
        throw new ArchiveMismatchException(
            ring, "this system or locale cannot spell the archive's path, " + folder);
      }
    }
  }

  /**
   * A checkpoint.
   *
   * @param lsn commits below it are no longer needed
   * @param retainedLsn the oldest frame still needed: lower, if a transaction straddles it
   * @param state the application's bytes, which nobody may change
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared by value
  public record Checkpoint(long lsn, long retainedLsn, byte[] state) {}

  /** Returns the superblock of a new, empty log. */
  public static Superblock fresh(LogIdentity identity, long capacity, ArchiveSetting archive) {
    Checkpoint none = new Checkpoint(FIRST_LSN, FIRST_LSN, new byte[0]);
    Run closed = new Run(AtHole.CLOSED, 0, 0);
    return new Superblock(
        identity, capacity, closed, archive, none, FIRST_LSN, FIRST_LSN, Extensions.NONE);
  }

  /** Tells whether the last writer closed the log. */
  public boolean closedCleanly() {
    return run.atHole() == AtHole.CLOSED;
  }

  /** Returns the LSNs that restores have skipped. */
  public Jumps jumps() {
    return Jumps.of(extensions);
  }

  /** Returns the {@linkplain Jumps#place place} of the head, from which the ring's room counts. */
  public long ringStart() {
    return jumps().place(headLsn);
  }

  /** Returns how far back the log can be read. */
  public LogStart start() {
    return LogStart.of(this);
  }

  /** Returns a copy with a start. Set that last, since it may follow the checkpoint otherwise. */
  public Superblock withStart(LogStart start) {
    return withExtensions(start.addTo(this));
  }

  /** Returns each subscription's acknowledged position by its name, in a new map. */
  public SortedMap<String, Long> subscriptions() {
    return SubscriptionTable.of(extensions);
  }

  /** Returns a copy with other subscriptions. */
  public Superblock withSubscriptions(SortedMap<String, Long> positions) {
    return withExtensions(SubscriptionTable.addTo(extensions, positions));
  }

  /** Decodes the time marks. */
  public TimeMarks marks() {
    return TimeMarks.decode(extensions.sections().getOrDefault(MarksLayout.TAG, new byte[0]));
  }

  /** Returns a copy with other time marks, of which none may be beyond the stable LSN. */
  public Superblock withMarks(TimeMarks marks) {
    return withExtensions(extensions.with(MarksLayout.TAG, marks.encode()));
  }

  /** Returns a copy with other features and sections. */
  public Superblock withExtensions(Extensions changed) {
    return new Superblock(
        identity, capacity, run, archive, checkpoint, headLsn, stableLsn, changed);
  }

  /** Returns a copy for a closed log in a new file of another size. */
  public Superblock resized(long bytes) {
    return new Superblock(
        identity,
        bytes,
        new Run(AtHole.CLOSED, 0, 0),
        archive,
        checkpoint,
        headLsn,
        stableLsn,
        extensions);
  }

  /** Returns a copy for a writer that starts, in the format version that this release writes. */
  public Superblock withRun(Run newRun, ArchiveSetting newArchive) {
    Extensions upgraded = extensions.upgraded().without(MountSection.TAG);
    var next =
        new Superblock(
            identity, capacity, newRun, newArchive, checkpoint, headLsn, stableLsn, upgraded);
    // Only an archive that is no longer kept, and that no subscription needs, loses its past.
    boolean letsGo = archive.keep() && !newArchive.keep() && subscriptions().isEmpty();
    return next.withStart(
        letsGo ? new LogStart(checkpoint.lsn(), checkpoint.retainedLsn()) : start());
  }

  /** Returns a copy for a log that was closed, and ends at an LSN. */
  public Superblock closedAt(long endLsn) {
    return withRun(new Run(AtHole.CLOSED, 0, run.fileIdentity()), archive).withStable(endLsn);
  }

  /** Returns a copy with another checkpoint. */
  public Superblock withCheckpoint(Checkpoint newCheckpoint) {
    return new Superblock(
        identity, capacity, run, archive, newCheckpoint, headLsn, stableLsn, extensions);
  }

  /** Returns a copy whose head is at least at an LSN. */
  public Superblock withHead(long lsn) {
    long head = Math.max(lsn, headLsn);
    return new Superblock(
        identity, capacity, run, archive, checkpoint, head, stableLsn, extensions);
  }

  /** Returns a copy whose stable LSN is at least at an LSN. */
  public Superblock withStable(long lsn) {
    long stable = Math.max(lsn, stableLsn);
    return new Superblock(
        identity, capacity, run, archive, checkpoint, headLsn, stable, extensions);
  }
}
