package io.nvlog.internal.backup;

import io.nvlog.LsnRange;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.store.RingFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out the superblock of a restored log. With an archive, its ring starts empty. */
final class RestoredHeader {
  /**
   * The jump grows by this much for each millisecond since the folder's first backup, which is
   * about 1 GiB a second. So it clears what the original has written since, and also what a log has
   * that was restored from the same folder earlier.
   */
  private static final long JUMP_PER_MILLI = 1 << 20;

  /** A clock that is wildly wrong must not use up the LSNs. */
  private static final long MAX_ELAPSED_MILLIS = Duration.ofDays(3650).toMillis();

  private final Path file;
  private final RestorePlan plan;
  private final ArchiveSetting archive;
  private final SortedMap<String, Long> subscriptions = new TreeMap<>();
  private final LogStart start;
  private final Jumps jumps;
  private final long endLsn;

  /**
   * Plans the log in a file.
   *
   * @param backupEndLsn the end of the folder's newest backup
   * @param elapsedMillis the time since its first
   */
  RestoredHeader(
      Path file, RestorePlan plan, ArchiveSetting archive, long backupEndLsn, long elapsedMillis)
      throws TooLargeException {
    this.file = file;
    this.plan = plan;
    this.archive = archive;
    plan.source()
        .subscriptions()
        .forEach((name, position) -> subscriptions.put(name, Math.min(position, plan.cutLsn())));
    boolean isHeld =
        subscriptions.values().stream()
            .anyMatch(at -> at >= plan.start().position() && at < plan.checkpoint().lsn());
    this.start =
        archive.keep() || isHeld
            ? plan.start()
            : new LogStart(plan.checkpoint().lsn(), plan.checkpoint().retainedLsn());
    long resumeLsn =
        LimitWord.roundUp(backupEndLsn)
            + Jumps.MIN_LENGTH
            + Math.clamp(elapsedMillis, 0, MAX_ELAPSED_MILLIS) * JUMP_PER_MILLI;
    this.jumps = withJump(new LsnRange(plan.cutLsn(), resumeLsn));
    this.endLsn = resumeLsn + Frame.LINE;
  }

  /** A position in a jump that is forgotten is below the log's start, and is refused for that. */
  private Jumps withJump(LsnRange jump) throws TooLargeException {
    List<LsnRange> ranges = new ArrayList<>(plan.source().jumps().ranges());
    ranges.removeIf(earlier -> earlier.fromLsn() >= jump.fromLsn());
    ranges.add(jump);
    if (ranges.size() > Jumps.MAX_COUNT && ranges.removeFirst().toLsn() > start.frameLsn()) {
      throw new TooLargeException(
          file,
          "the log would hold the history of over %d restores; back it up after a checkpoint"
              .formatted(Jumps.MAX_COUNT));
    }
    if (jump.toLsn() > SuperblockLayout.MAX_LSN / 2) {
      throw new TooLargeException(file, "the log has been restored so often that no LSNs are left");
    }
    return new Jumps(ranges);
  }

  /** Returns the capacity of the ring, given what the user asked for, or 0. */
  long capacity(long wanted, @Nullable Device device) throws TooLargeException {
    Superblock source = plan.source();
    long capacity =
        device != null
            ? RingFiles.capacityOfDevice(file, device, wanted)
            : wanted != 0 ? wanted : source.capacity();
    long needed = archive.exists() ? 0 : jumps.distance(start.frameLsn(), endLsn);
    if (needed <= Space.usableOf(capacity)) {
      return capacity;
    }
    // A ring that was full, headroom and all, comes back full, with room for the jump.
    if (capacity >= source.capacity() && !source.archive().exists()) {
      long enough = Math.max(capacity, LimitWord.roundUp(needed) + LimitWord.GRAIN);
      return device == null ? enough : RingFiles.capacityOfDevice(file, device, enough);
    }
    throw new TooLargeException(
        file,
        "the log needs %d bytes, and a capacity of %d has room for %d; name an archive, or a larger capacity"
            .formatted(needed, capacity, Space.usableOf(capacity)));
  }

  /** Returns the superblock. */
  Superblock superblock(LogIdentity identity, long capacity) throws TooLargeException {
    Superblock block =
        jumps
            .addTo(Superblock.fresh(identity, capacity, archive))
            .withCheckpoint(plan.checkpoint())
            .withHead(archive.exists() ? endLsn : start.frameLsn())
            .withStable(endLsn)
            .withStart(start)
            .withSubscriptions(subscriptions)
            .withMarks(plan.marks().from(start.position()));
    if (SuperblockLayout.spareRoom(block) < 0) {
      throw new TooLargeException(
          file, "its header has no room for the subscriptions and so long an archive's path");
    }
    return block;
  }
}
