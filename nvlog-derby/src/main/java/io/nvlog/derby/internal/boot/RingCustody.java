package io.nvlog.derby.internal.boot;

import static java.util.Objects.requireNonNull;

import io.nvlog.LogInfo;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.engine.RawLog;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose a ring is, and changes nothing. A folder that was copied has its original's
 * settings and mark, so the ring's own label has the last word.
 */
final class RingCustody {
  /** Where every log begins. One whose checkpoint is still here has never freed a record. */
  private static final long FIRST_LSN = 4096;

  /** What is at a path, as the booting database sees it. */
  enum Standing {
    /** Nothing, an empty file, or a blank device. */
    VACANT,
    /** A ring that this database made, and that never got its label. */
    UNLABELLED,
    /** The ring of this database's last boot. */
    CURRENT,
    /** A ring that holds nothing of value, and that no other database names. */
    RELEASED,
    /** A ring that a database in this folder was using, but not in the boot that the mark knows. */
    STALE,
    /** Another application's log, or a ring that another database names or was using. */
    FOREIGN,
    /** Not a log, or one whose header is damaged. */
    UNREADABLE
  }

  /**
   * The verdict on a path.
   *
   * @param description a clause for messages
   */
  record Finding(Standing standing, String description, @Nullable RingLabel label) {}

  private final BootRequest request;
  private final History history;
  private final Storage storage;
  private final @Nullable Mark mark;

  RingCustody(BootRequest request, History history, Storage storage, @Nullable Mark mark) {
    this.request = request;
    this.history = history;
    this.storage = storage;
    this.mark = mark;
  }

  /** Returns the LSN that follows a ring's last record. */
  static long endOfRecords(NvLog ring) throws IOException {
    var end = new AtomicLong(ring.checkpointLsn());
    ring.scan(end.get(), record -> end.set(record.lsn() + RawLog.footprint(record.length())));
    return end.get();
  }

  /** Tells a DAX device, which has one name for good, from a file. */
  static boolean isDevice(Path ring) {
    return Files.exists(ring) && !Files.isRegularFile(ring);
  }

  Finding inspect(Path ring) throws IOException {
    LogInfo info;
    try {
      info = storage.describeRing(ring);
      if (isUnlabelled(ring, info)) {
        return new Finding(Standing.UNLABELLED, ring + " is empty", null);
      }
    } catch (NoSuchFileException e) {
      return new Finding(Standing.VACANT, ring + " is missing", null);
    } catch (LogFormatException | LogDamagedException e) {
      // Opening a device, or an empty file, either makes a ring of it or leaves it alone.
      boolean blank = !Files.isRegularFile(ring) || Files.size(ring) == 0;
      return new Finding(
          blank ? Standing.VACANT : Standing.UNREADABLE, String.valueOf(e.getMessage()), null);
    }
    RingLabel label = RingLabel.decode(info.checkpointState());
    return label == null
        ? new Finding(
            Standing.FOREIGN, ring + " is a log, but not one that this nvlog-derby wrote", null)
        : judge(ring, label);
  }

  /** Refuses a path that the database may not take for its ring. */
  Finding requireUsable(Path ring) throws IOException, StandardException {
    Finding finding = inspect(ring);
    if (!mayTakePath(ring, finding.standing())) {
      boolean anotherDatabase = finding.standing() == Standing.FOREIGN && finding.label() != null;
      throw refusal(
          finding.description(),
          anotherDatabase
              ? "A copy of a database, like any other, needs a ring of its own"
              : "If nothing needs that file any more, delete it");
    }
    Path folder = ring.getParent();
    if (folder != null && !Files.isDirectory(folder) && !mayCreateFolder(ring, folder)) {
      throw refusal("the folder of " + ring + " does not exist", "Create it, or mount its volume");
    }
    return finding;
  }

  /** Tells whether the database may clear the path. {@link #mayBeNeeded} says how. */
  boolean mayTakePath(Path ring, Standing standing) throws IOException {
    boolean insists = history.replacing() || request.acceptLoss();
    return switch (standing) {
      case VACANT, UNLABELLED, CURRENT, RELEASED -> true;
      case STALE -> insists;
      case UNREADABLE -> insists && wasOurs(ring);
      case FOREIGN -> false;
    };
  }

  /**
   * Tells whether some database might still need what is in the file. A folder can be moved, or its
   * volume unmounted, so finding no such database proves nothing.
   */
  boolean mayBeNeeded(Path ring, Finding finding) throws IOException {
    RingLabel label = finding.label();
    if (label == null) {
      return finding.standing() == Standing.UNREADABLE;
    }
    if (!label.inUse()) {
      return false;
    }
    if (mark == null || finding.standing() != Standing.CURRENT || !logFilesHoldAll(ring, mark)) {
      return true;
    }
    // This may be a copy, whose original would look for its ring here. A device cannot be kept.
    var owner = new DatabaseFolder(label.owner());
    return !isDevice(ring) && !isThisFolder(owner) && owner.ringNamed(mark.ringName()).equals(ring);
  }

  /** Returns the ring of the database's last boot, whatever its settings say now. */
  @Nullable Path ringInMark() throws IOException {
    return mark == null ? null : request.database().ringNamed(mark.ringName());
  }

  /** Returns where the ring of the mark's boot is or, failing that, where it was. */
  Path findRing(Mark of) throws IOException {
    Path was = request.database().ringNamed(of.ringName());
    for (Path path :
        Arrays.asList(request.urlRing(), was, RingFiles.keptAs(was, of.attachmentId()))) {
      if (path != null && inspect(path).standing() == Standing.CURRENT) {
        return path;
      }
    }
    return was;
  }

  private Finding judge(Path ring, RingLabel label) throws IOException {
    var owner = new DatabaseFolder(label.owner());
    boolean here = request.database().contains(ring) || isThisFolder(owner);
    if (!here && names(owner, ring)) {
      return new Finding(
          Standing.FOREIGN, ring + " belongs to the database in " + owner.path(), label);
    }
    if (mark != null && mark.attachmentId().equals(label.attachmentId())) {
      return new Finding(Standing.CURRENT, ring + " is this database's ring", label);
    }
    if (!label.inUse()) {
      return new Finding(
          Standing.RELEASED, ring + " is from another boot or another database", label);
    }
    String holds = ring + " may hold commits of a database that was in " + owner.path();
    return here
        ? new Finding(Standing.STALE, holds + ", but is not from this database's last boot", label)
        : new Finding(Standing.FOREIGN, holds, label);
  }

  /** Another application's log can be as empty, so the database must have named this one too. */
  private boolean isUnlabelled(Path ring, LogInfo info) throws IOException {
    if (info.checkpointState().length > 0
        || info.checkpointLsn() != FIRST_LSN
        || info.archive().isPresent()
        || !(wasBeingMade(ring) || wasOurs(ring))) {
      return false;
    }
    try (NvLog log = storage.ring(ring).openMode(OpenMode.READ_ONLY).open()) {
      return endOfRecords(log) == FIRST_LSN;
    }
  }

  private boolean logFilesHoldAll(Path ring, Mark recovered) throws IOException {
    try (NvLog log = storage.ring(ring).openMode(OpenMode.READ_ONLY).open()) {
      return endOfRecords(log) <= recovered.lsn();
    } catch (LogDamagedException e) {
      return false;
    }
  }

  /**
   * A folder in memory is gone after every reboot. One on a disk is more likely to be missing
   * because its volume is not mounted, and a new one would put the ring on the wrong disk.
   */
  private boolean mayCreateFolder(Path ring, Path folder) throws IOException {
    if (!wasOurs(ring)) {
      return false;
    }
    Path existing = folder;
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    return request.acceptLoss()
        || request.database().contains(ring)
        || Files.getFileStore(existing).type().matches("tmpfs|ramfs");
  }

  private boolean wasBeingMade(Path ring) throws IOException {
    String name = history.newRingName();
    return name != null && request.database().ringNamed(name).equals(ring);
  }

  private boolean wasOurs(Path ring) throws IOException {
    return ring.equals(request.storedRing()) || ring.equals(ringInMark());
  }

  private boolean isThisFolder(DatabaseFolder folder) throws IOException {
    Path here = request.database().path();
    return folder.path().equals(here)
        || (Files.exists(folder.path())
            && Files.exists(here)
            && Files.isSameFile(folder.path(), here));
  }

  private static boolean names(DatabaseFolder database, Path ring) throws IOException {
    if (Files.notExists(database.serviceProperties())) {
      return false;
    }
    String name =
        ServiceProperties.settingsIn(ServiceProperties.read(database)).get(RingSettings.RING);
    return name != null && database.ringNamed(name).equals(ring);
  }

  static StandardException refusal(String problem, String remedy) {
    return Refusals.refused(
        "Cannot use this ring: %s. %s. Name another with %s=<file>, or do without with %s=true."
            .formatted(problem, remedy, RingSettings.RING, RingSettings.DETACH));
  }
}
