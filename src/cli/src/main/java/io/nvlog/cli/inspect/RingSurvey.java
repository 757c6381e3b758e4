package io.nvlog.cli.inspect;

import io.nvlog.cli.inspect.Subject.State;
import io.nvlog.error.ArchiveMismatchException;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import io.nvlog.error.LogLockedException;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.format.Terms;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.recovery.HoleRule;
import io.nvlog.internal.store.Archive;
import io.nvlog.internal.store.Ownership;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the header of a ring, and those of its archive. */
final class RingSurvey {
  private static final int MAX_HEADER_READS = 20;

  private final Disk disk;
  private final Path file;
  private final List<Problem> problems = new ArrayList<>();
  private long size;

  RingSurvey(Disk disk, Path file) {
    this.disk = disk;
    this.file = file;
  }

  Subject run(@Nullable Path movedArchive) throws IOException {
    Header header = readHeader();
    State state = State.CLOSED;
    if (!header.superblock().closedCleanly()) {
      state = isLocked() ? State.IN_USE : State.CRASHED;
    }
    // A crash can tear a copy, and the next open mends it.
    if (header.copyDamaged() && state != State.CRASHED) {
      problems.add(
          new Problem(file, "one of the header's two copies is damaged; the other serves"));
    }
    long expectedSize = SuperblockLayout.HEADER_LENGTH + header.superblock().capacity();
    if (size < expectedSize) {
      problems.add(ArchiveSurvey.wrongSize(file, size, expectedSize));
    }
    return describe(state, header, archiveOf(header.superblock(), movedArchive));
  }

  /** A writer may be half-way through a copy, so a flaw counts only once two reads agree. */
  Header readHeader() throws IOException {
    try (FileBytes input = FileBytes.open(disk, file)) {
      size = input.size();
      if (size == 0) {
        throw new LogFormatException(file, "the file is empty");
      }
      byte[] earlier = new byte[0];
      for (int reads = 1; ; reads++) {
        byte[] bytes = input.start(SuperblockLayout.HEADER_LENGTH);
        boolean settled = reads == MAX_HEADER_READS || Arrays.equals(bytes, earlier);
        try {
          Header header = SuperblockLayout.decodeHeader(file, bytes);
          if (settled || !header.copyDamaged()) {
            return header;
          }
        } catch (LogDamagedException e) {
          if (settled) {
            throw e;
          }
        }
        earlier = bytes;
      }
    }
  }

  /**
   * The lock is let go at once, so that a slow reader cannot keep the application from starting.
   */
  private boolean isLocked() throws IOException {
    try (Disk.Claim claim = disk.claim(disk.resolve(file), true)) {
      claim.lockRing();
      return false;
    } catch (LogLockedException e) {
      return true;
    }
  }

  private @Nullable Path archiveOf(Superblock block, @Nullable Path moved) throws IOException {
    if (block.archive().exists()) {
      return moved == null ? locateArchive(block) : moved;
    }
    if (moved != null) {
      throw new ArchiveMismatchException(file, "the log has no archive, so leave out --archive");
    }
    return null;
  }

  /** A copy of a ring names the original's archive, which says nothing about the copy. */
  private @Nullable Path locateArchive(Superblock block) throws IOException {
    try {
      return Ownership.locate(disk, file, block);
    } catch (ArchiveMismatchException e) {
      String reason = String.valueOf(e.getMessage()).replace(disk.resolve(file) + ": ", "");
      problems.add(new Problem(file, "no archive was read, because " + reason));
      return null;
    }
  }

  private Subject describe(State state, Header header, @Nullable Path folder) throws IOException {
    Superblock block = header.superblock();
    long startLsn = block.start().frameLsn();
    long endLsn = state == State.CRASHED ? header.limit() : block.stableLsn();
    List<Extent> extents = new ArrayList<>();
    int segments = 0;
    if (folder != null) {
      ArchiveSurvey archive = ArchiveSurvey.ofFolder(disk, folder, block.identity());
      checkArchive(archive, folder, state, block);
      if (block.archive().keep()) {
        // It may have been trimmed by hand, but only of what recovery does not need.
        long firstLsn = archive.startLsn(block.headLsn());
        startLsn = Math.max(startLsn, Math.min(firstLsn, block.checkpoint().retainedLsn()));
      }
      extents.addAll(
          Extents.cover(archive.extents(), block.jumps(), startLsn, block.headLsn(), folder));
      segments = archive.segments();
    } else {
      extents.addAll(Extents.cover(List.of(), block.jumps(), startLsn, block.headLsn(), file));
    }
    extents.addAll(Extents.ofRing(file, size, block, endLsn));
    return new Subject(
        disk,
        file,
        state,
        header,
        block.extensions().version(),
        holeRule(header),
        startLsn,
        endLsn,
        extents,
        folder,
        segments,
        problems);
  }

  private HoleRule holeRule(Header header) throws IOException {
    try (FileBytes bytes = FileBytes.open(disk, file)) {
      return HoleRule.of(disk, file, header, bytes.input()::read, bytes.size());
    } catch (IOException e) {
      problems.add(new Problem(file, "the page after the ring cannot be read: " + e.getMessage()));
      return HoleRule.withoutClaims(header, disk.bootId());
    }
  }

  private void checkArchive(ArchiveSurvey archive, Path folder, State state, Superblock block)
      throws IOException {
    problems.addAll(archive.problems());
    boolean established =
        block.headLsn() > Superblock.FIRST_LSN
            || Terms.of(block).filter(Terms::settled).isPresent();
    if (established && !Archive.hasFiles(disk, folder)) {
      problems.add(
          new Problem(
              folder, "the archive is missing; mount it, or name its place with --archive"));
    }
    if (state != State.IN_USE && archive.endLsn(0) > block.stableLsn()) {
      problems.add(
          new Problem(
              file,
              "the archive reaches LSN %d, but the ring only %d; the ring is an old copy"
                  .formatted(archive.endLsn(0), block.stableLsn())));
    }
  }
}
