package io.nvlog.cli.salvage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.cli.inspect.Meter;
import io.nvlog.cli.inspect.Subject;
import io.nvlog.cli.inspect.Walk;
import io.nvlog.cli.scratch.Scratch;
import io.nvlog.internal.format.LimitWord;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.ArchiveSetting;
import io.nvlog.internal.format.Superblock.Checkpoint;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.store.Archive;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The log that a salvage makes. It gets its name only once it is whole, synced and read back, and
 * never in place of another file.
 */
public final class NewLog {
  private final Subject original;
  private final Disk disk;
  private final Path file;
  private final @Nullable Path archive;

  private NewLog(Subject original, Path file, @Nullable Path archive) throws IOException {
    this.original = original;
    // Whoever runs the tool, the log's owner has to be able to open what it makes.
    Path model =
        Files.isDirectory(original.path())
            ? Archive.identityFile(original.path())
            : original.path();
    this.disk = Files.isRegularFile(model) ? original.disk().like(model) : original.disk();
    this.file = file;
    this.archive = archive;
  }

  /** Checks that the places for a new log, and for its archive if it is to have one, are free. */
  public static NewLog at(Subject original, Path file, @Nullable Path archive) throws IOException {
    Disk disk = original.disk();
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw taken(file);
    }
    var log =
        new NewLog(original, disk.resolve(file), archive == null ? null : disk.resolve(archive));
    if (!Files.isDirectory(log.folder())) {
      throw new NoSuchFileException(file.toString(), null, "its folder does not exist");
    }
    log.requireOutsideOriginal(log.file);
    if (log.archive != null) {
      log.requireFreeArchive(log.archive);
    }
    return log;
  }

  private void requireOutsideOriginal(Path path) throws IOException {
    Path folder = original.archive() == null ? original.path() : original.archive();
    if (path.startsWith(disk.resolve(folder))) {
      throw new FileSystemException(
          path.toString(), null, "that is inside the original; name another place");
    }
  }

  private void requireFreeArchive(Path folder) throws IOException {
    requireOutsideOriginal(folder);
    if (folder.startsWith(file) || (disk.exists(folder) && !isEmptyFolder(folder))) {
      throw new FileAlreadyExistsException(
          folder.toString(), null, "the new archive needs an empty folder; use --new-archive");
    }
    if (folder.toString().getBytes(UTF_8).length > SuperblockLayout.MAX_PATH_LENGTH) {
      throw new FileSystemException(folder.toString(), null, "too long a path for an archive");
    }
  }

  private boolean isEmptyFolder(Path path) throws IOException {
    // The root of a file system is as good as empty.
    return Files.isDirectory(path)
        && disk.list(path).stream().allMatch(entry -> entry.endsWith("lost+found"));
  }

  private static FileAlreadyExistsException taken(Path file) {
    return new FileAlreadyExistsException(
        file.toString(), null, "it exists, and salvage overwrites nothing; name a new file");
  }

  /** Writes the log that a finished plan describes, and returns its header. */
  public Superblock write(Plan plan, Walk walk, Meter meter) throws IOException {
    Superblock block = header(plan);
    try (Scratch scratch = Scratch.in(folder(), "nvlog-salvage-")) {
      Path draft = scratch.folder().resolve("ring");
      Reading copied = RingWriter.write(disk, draft, block, plan, walk, meter);
      if (original.hasChanged()) {
        throw new IOException(
            original.path() + ": a writer opened the log meanwhile; stop it first");
      }
      if (!plan.fits(copied)) {
        throw new IOException(
            "%s: a second reading gave other frames; copy it to a sound disk, and salvage that"
                .formatted(original.path()));
      }
      readBack(draft, block, plan);
      scratch.uninterrupted(() -> publish(draft, block));
    }
    return block;
  }

  /**
   * The salt stays, so that frames can be copied as they are. The id is new, so that neither log
   * takes the other's archive for its own. The end and the jumps stay, so that no LSN is given out
   * twice.
   */
  private Superblock header(Plan plan) {
    Superblock old = original.block();
    long span = LimitWord.roundUp(original.endLsn()) - old.jumps().place(plan.startLsn());
    long capacity =
        span <= old.capacity()
            ? old.capacity()
            : LimitWord.roundUp(span + span / 4 + Superblock.MIN_CAPACITY);
    ArchiveSetting setting =
        archive == null
            ? ArchiveSetting.NONE
            : new ArchiveSetting(archive.toString(), old.archive().keep());
    var identity = new LogIdentity(UUID.randomUUID(), old.identity().salt());
    return old.jumps()
        .addTo(Superblock.fresh(identity, capacity, setting))
        .withCheckpoint(
            new Checkpoint(plan.checkpointLsn(), plan.startLsn(), old.checkpoint().state()))
        .withHead(plan.startLsn())
        .withStable(original.endLsn())
        .withSubscriptions(old.subscriptions())
        .withStart(plan.start());
  }

  /** The library's own recovery has to agree with the plan. */
  private void readBack(Path draft, Superblock block, Plan plan) throws IOException {
    NvLogBuilder builder = NvLog.builder(draft).openMode(OpenMode.READ_ONLY);
    if (archive != null) {
      Path standIn = draft.resolveSibling("archive");
      startArchive(standIn, block);
      builder.archiveTo(standIn);
    }
    try (NvLog log = builder.open()) {
      long found = log.recoveryReport().committedTransactions();
      if (found != plan.keptCommits()) {
        throw new IOException(
            "%s: recovery finds %d commits in the new log, not %d; salvage to another disk"
                .formatted(file, found, plan.keptCommits()));
      }
    }
  }

  private void startArchive(Path folder, Superblock block) throws IOException {
    disk.createFolder(folder);
    Archive.empty(disk, folder, block.identity()).establish();
  }

  /** A link fails if the name is taken, where a rename would replace what has it. */
  private void publish(Path draft, Superblock block) throws IOException {
    if (archive != null) {
      requireFreeArchive(archive);
      startArchive(archive, block);
    }
    try {
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException e) {
      throw taken(file);
    } catch (FileSystemException | UnsupportedOperationException e) {
      Files.move(draft, file); // there are no links here, and this at least looks first
    }
    disk.syncFolder(folder());
  }

  private Path folder() {
    return requireNonNull(file.getParent());
  }
}
