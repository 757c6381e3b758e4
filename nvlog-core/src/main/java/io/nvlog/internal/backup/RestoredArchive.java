package io.nvlog.internal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.internal.format.Jumps;
import io.nvlog.internal.format.SegmentHeader;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.recovery.Prescan;
import io.nvlog.internal.store.Archive;
import io.nvlog.internal.store.ArchiveLink;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The archive that a restore fills, before there is a ring.
 *
 * <p>An archive without its ring keeps any log from being created in its folder. So a note there
 * names the ring while the restore runs, and tells the next restore of that ring that the files are
 * what a crash left of this one.
 */
final class RestoredArchive {
  /** Named so that opening the log deletes it, like any unfinished file of an archive. */
  private static final String NOTE = "restore.nvseg" + Disk.PARTIAL_SUFFIX;

  private static final long SEGMENT_LENGTH = 32L << 20;

  private final Host host;
  private final Disk disk;
  private final Path folder;
  private final Path note;
  private final byte[] ringName;

  RestoredArchive(Host host, Path folder, Path ring) {
    this.host = host;
    this.disk = host.disk();
    this.folder = folder;
    this.note = folder.resolve(NOTE);
    this.ringName = ring.toString().getBytes(UTF_8);
  }

  /** Creates the folder, clears it of a restore that crashed, and refuses it unless it is free. */
  Closeable claim(ArchiveLink link) throws IOException {
    if (!isLeftOver()) {
      link.settingForNewLog(); // before a lock file goes into what may be another log's folder
    }
    return Resources.gather(
        resources -> {
          resources.add(disk.claim(Archive.identityFile(folder), false));
          if (isLeftOver()) {
            delete();
          }
          link.settingForNewLog();
          return resources;
        });
  }

  private boolean isLeftOver() throws IOException {
    if (!disk.exists(note) || disk.size(note) != ringName.length) {
      return false;
    }
    byte[] named = new byte[ringName.length];
    try (Disk.Input input = disk.open(note)) {
      input.read(0, named, 0, named.length);
    }
    return Arrays.equals(named, ringName);
  }

  /** Writes the whole log into the claimed folder, durably, and returns its scan. */
  Prescan write(Superblock block, RestoredFrames frames) throws IOException {
    disk.publish(note, ringName.length, output -> output.write(ringName, ringName.length));
    Jumps jumps = block.jumps();
    byte[] chunk = new byte[BackupFolder.CALL_LENGTH];
    var prescan = new Prescan(block, frames);
    try (NewFiles files = new NewFiles(host);
        ReadAhead ahead = new ReadAhead(host.scheduler(), frames.parts().folder())) {
      for (long lsn = block.start().frameLsn(); lsn < block.stableLsn(); ) {
        long nextLsn = Math.min(frames.boundaryAfter(lsn, SEGMENT_LENGTH), block.stableLsn());
        ahead.start(frames.parts().startingIn(nextLsn, nextLsn + SEGMENT_LENGTH));
        long place = jumps.place(lsn);
        long length = jumps.distance(lsn, nextLsn);
        byte[] header = new SegmentHeader(block.identity(), lsn, lsn + length).encode();
        files.write(
            disk,
            Archive.segmentFile(folder, lsn),
            header.length + length,
            output -> {
              output.write(header, header.length);
              for (long at = 0; at < length; at += chunk.length) {
                int count = (int) Math.min(chunk.length, length - at);
                frames.load(place + at, chunk, 0, count);
                output.write(chunk, count);
                prescan.advanceTo(jumps.lsnAt(place + at + count));
              }
            });
        lsn = nextLsn;
      }
    }
    disk.syncFolder(folder);
    Archive.empty(disk, folder, block.identity()).establish();
    return prescan;
  }

  /** Deletes every file that a restore has written here, and the note last. */
  void delete() throws IOException {
    for (Path file : disk.list(folder)) {
      if (Archive.lsnInName(file).isPresent()) {
        disk.delete(file);
      }
    }
    disk.delete(Archive.identityFile(folder));
    disk.syncFolder(folder);
    disk.delete(note);
  }
}
