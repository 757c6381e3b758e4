package io.nvlog.internal.recovery;

import io.nvlog.Medium;
import io.nvlog.OpenMode;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.Frame;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.monitor.Messages;
import io.nvlog.internal.ring.Space;
import io.nvlog.internal.store.LogFiles;
import io.nvlog.internal.store.OpenOptions;
import io.nvlog.internal.store.Ownership;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Moves a recovered log to a file of another size. */
public final class Resizer {
  private Resizer() {}

  /** See {@link io.nvlog.NvLog#resize}. */
  public static void resize(Host host, Path path, long bytes) throws IOException {
    long capacity = RingFiles.checkedCapacity(bytes);
    Disk disk = host.disk();
    if (disk.isDevice(path)) {
      throw new IllegalArgumentException(path + " is a device, and only a file can be resized");
    }
    Superblock block = LogFiles.readSuperblock(disk, disk.resolve(path));
    Path archive = block.archive().exists() ? Ownership.locate(disk, path, block) : null;
    Disk keepingOwner = disk.exactlyLike(path);
    var options = new OpenOptions(path, OpenMode.OPEN_ONLY, 0, Medium.AUTO, 0, archive, null);
    replace(keepingOwner, Opener.openToResize(host, options), capacity);
  }

  /** Closes a log that no thread has used, and replaces its file atomically. */
  private static void replace(Disk disk, OpenedLog log, long capacity) throws IOException {
    try (var _ = log.resources()) {
      long endLsn = log.verdict().endLsn();
      log.superblocks().update(block -> block.closedAt(endLsn));
      Superblock block = log.superblocks().current();
      if (capacity < block.capacity() && neededBytes(log) > Space.usableOf(capacity)) {
        throw new TooLargeException(
            log.status().file(),
            "the log needs %d bytes, and a capacity of %d has room for %d; take a checkpoint first"
                .formatted(neededBytes(log), capacity, Space.usableOf(capacity)));
      }
      log.claim().requireReplaceable();
      RingFiles.write(disk, log.status().file(), block.resized(capacity), log.ring()::load);
    }
  }

  /**
   * Opens a log, and enlarges it if it has no room to undo its losers.
   *
   * <p>That room was prepaid, but a crash can spend it: on a compensation that was torn, or on
   * other records, after a commit that gave it back was lost. No headroom outlasts every run of
   * crashes, and without an archive nothing can be freed until the losers are undone.
   */
  public static OpenedLog openWithRoomForUndo(
      Host host, OpenOptions options, @Nullable Prescan prescan) throws IOException {
    boolean canGrow = !options.readOnly() && !host.disk().isDevice(options.file());
    OpenedLog log = Opener.open(host, options, prescan);
    if (!canGrow || log.archive() != null || undoFits(log)) {
      return log;
    }
    long capacity = log.ring().capacity();
    while (Space.usableOf(capacity) < neededBytes(log)) {
      capacity += LimitWord.GRAIN;
    }
    Path file = log.status().file();
    try (var _ = log.resources()) {
      replace(host.disk().like(file), log, capacity);
    }
    Messages.log(
        Level.INFO, file, "grown to " + capacity + " bytes, to undo what a crash cut off", null);
    OpenedLog grown =
        Opener.open(
            host,
            new OpenOptions(
                file,
                OpenMode.OPEN_ONLY,
                0,
                options.medium(),
                options.writeLatencyNanos(),
                null,
                null),
            null);
    return grown.reporting(log);
  }

  private static boolean undoFits(OpenedLog log) {
    long start = log.superblocks().current().ringStart();
    return log.verdict().losers().isEmpty()
        || LimitWord.roundUp(start + neededBytes(log)) <= start + log.ring().capacity();
  }

  /** What is in the ring has to fit, and so has the undo of what is unfinished. */
  private static long neededBytes(OpenedLog log) {
    long needed = log.verdict().endLsn() - log.superblocks().current().ringStart();
    for (Verdict.Loser loser : log.verdict().losers()) {
      needed += Frame.LINE + loser.undoBudget();
    }
    return needed;
  }
}
