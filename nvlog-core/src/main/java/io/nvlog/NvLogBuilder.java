package io.nvlog;

import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import io.nvlog.error.LogFullException;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.internal.log.BuilderImpl;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/**
 * The options of a log. Each has a default, and a bad value throws {@link
 * IllegalArgumentException}. Not thread-safe.
 */
public sealed interface NvLogBuilder permits BuilderImpl {
  /**
   * Sets the size of the ring, used only on creation: 1 MiB to 16 TiB, rounded up to a multiple of
   * 4 KiB. The file is 132 KiB larger. The default is 64 MiB, or the whole of a DAX device.
   */
  NvLogBuilder capacity(long bytes);

  /** Sets how commits become durable. The default is {@link Medium#AUTO}. */
  NvLogBuilder medium(Medium medium);

  /** Sets when records become durable. The default is {@link FlushPolicy#ON_COMMIT}. */
  NvLogBuilder flushPolicy(FlushPolicy policy);

  /** Sets whether the log must exist. The default is {@link OpenMode#CREATE_OR_OPEN}. */
  NvLogBuilder openMode(OpenMode mode);

  /**
   * Sets who may use a new log's files, whatever the umask. The default is {@code rw-------}.
   * Segments and lock files that the log makes later get the owner, group and mode of its ring. The
   * files of a backup get these permissions, as they were given at this open.
   */
  NvLogBuilder permissions(Set<PosixFilePermission> permissions);

  /**
   * Moves the older part of the log to segment files in this folder, so that neither a long
   * transaction nor a late checkpoint fills the ring. A log that has none gets one, in an empty
   * folder. Every later open for writing must name the same archive, which may have been moved.
   */
  NvLogBuilder archiveTo(Path folder);

  /**
   * Sets whether segments below the checkpoint are kept. Only a kept archive is a backup. The
   * choice is recorded in the log; the default is the recorded one, and {@code false} for a new
   * log.
   */
  NvLogBuilder keepArchive(boolean keep);

  /**
   * Trims a kept archive to this size while the log runs, oldest segments first. What the
   * checkpoint or a valid subscription needs stays, and no transaction is cut. The default is no
   * limit.
   */
  NvLogBuilder maxArchiveSize(long bytes);

  /** As {@link #maxArchiveSize}, for the segments whose newest commit is older than this. */
  NvLogBuilder maxArchiveAge(Duration age);

  /**
   * Sets how many bytes a {@link Subscription} may be behind the end, and still make the log keep
   * what it has not acknowledged. Beyond that, it is invalidated as soon as a checkpoint or a trim
   * passes it. The default is no limit.
   */
  NvLogBuilder maxSubscriptionLag(long bytes);

  /** Sets the share of the ring at which archiving starts, up to 0.9. The default is 0.25. */
  NvLogBuilder archiveWatermark(double fraction);

  /**
   * Calls the listener when the log written since the checkpoint reaches this share of the
   * capacity. The share can be up to 0.9, or anything with an archive.
   */
  NvLogBuilder onCheckpointNeeded(double fraction, CheckpointListener listener);

  /**
   * Sets how long a writer waits for space before it gets {@link LogFullException}. The default is
   * 10 seconds.
   */
  NvLogBuilder fullTimeout(Duration timeout);

  /**
   * Sets how often the background thread persists what no commit has, and records how far the log
   * is on stable storage. On {@link Medium#PAGE_CACHE} this paces what a power loss can take. The
   * default is 100 ms.
   */
  NvLogBuilder flushInterval(Duration interval);

  /** Adds a delay of up to a second to every fence of {@link Medium#EMULATED_PMEM}. */
  NvLogBuilder emulatedWriteLatency(Duration latency);

  /**
   * Makes {@link #open} create the log from the newest backup that {@link NvLog#backupTo} wrote to
   * a folder. It refuses a file that exists, and a backup that is damaged or incomplete, and a
   * failure leaves no file behind.
   *
   * <p>The restored log has a new {@link NvLog#id()}, and an archive only if {@link #archiveTo}
   * names an empty folder. The capacity, and whether an archive is kept, default to the original's.
   * Records keep their LSNs. New ones start far higher, so that a position from the history after
   * the backup gets {@link io.nvlog.error.PositionDiscardedException}.
   */
  NvLogBuilder restoreFrom(Path folder);

  /**
   * As {@link #restoreFrom(Path)}, with the commits up to and including an LSN, and the newest
   * checkpoint before them that a backup recorded. If the folder does not have all that takes,
   * {@link #open} throws an {@link IllegalArgumentException} that names the LSNs which work.
   */
  NvLogBuilder restoreFrom(Path folder, long lastLsn);

  /**
   * As {@link #restoreFrom(Path, long)}, with the commits that are known to have been made by a
   * time. Commit times are approximate, so the last few may be left out. The time must not be after
   * the newest backup.
   */
  NvLogBuilder restoreFrom(Path folder, Instant time);

  /**
   * Creates the log, or opens and recovers it. What it recovers is on stable storage when this
   * returns, unless the log is opened read-only. A refusal changes no data.
   *
   * @throws NoSuchFileException if the folder is missing, or a log that has to exist
   * @throws FileAlreadyExistsException if a log that has to be new exists
   * @throws LogLockedException if it is open already, in this process or another
   * @throws LogDamagedException if acknowledged data is damaged or missing
   * @throws LogFormatException if the file is not a log, or has a newer format
   * @throws ArchiveMismatchException if the archive is another log's, or this is a copy of its ring
   * @throws MediumUnavailableException if the medium cannot work here
   */
  NvLog open() throws IOException;
}
