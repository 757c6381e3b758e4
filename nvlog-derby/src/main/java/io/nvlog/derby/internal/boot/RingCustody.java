package io.nvlog.derby.internal.boot;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.ServiceProperties;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.drain.Mark;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose a ring is. A folder that was copied has its original's settings and mark, so the
 * ring's own label has the last word.
 */
final class RingCustody {
  private static final long CAPACITY_GRAIN = 4096;

  /** What is at a path, as the booting database sees it. */
  enum Standing {
    /** Nothing, or nothing yet: a blank device, or a ring that never got its label. */
    VACANT,
    /** The ring of this database's last boot. */
    CURRENT,
    /** A ring that holds nothing of value, and that no other database names. */
    RELEASED,
    /** A ring that a database in this folder was using, but not in the boot that the mark knows. */
    STALE,
    /** A ring that another database names, or was using when it vanished. */
    FOREIGN,
    /** Not a ring of Derby's, or one whose header is damaged. */
    UNREADABLE
  }

  /**
   * The verdict on a path.
   *
   * @param description a clause for messages
   */
  record Finding(Standing standing, String description) {}

  private final BootRequest request;
  private final Storage storage;
  private final @Nullable Mark mark;

  RingCustody(BootRequest request, Storage storage, @Nullable Mark mark) {
    this.request = request;
    this.storage = storage;
    this.mark = mark;
  }

  Finding inspect(Path ring) throws IOException {
    byte[] state;
    try {
      state = storage.describeRing(ring).checkpointState();
      if (state.length == 0 && isEmpty(ring)) {
        return new Finding(Standing.VACANT, ring + " is empty");
      }
    } catch (NoSuchFileException e) {
      return new Finding(Standing.VACANT, ring + " is missing");
    } catch (LogFormatException | LogDamagedException e) {
      // Opening a device, or an empty file, either makes a ring of it or leaves it alone.
      boolean blank = !Files.isRegularFile(ring) || Files.size(ring) == 0;
      return new Finding(
          blank ? Standing.VACANT : Standing.UNREADABLE, String.valueOf(e.getMessage()));
    }
    RingLabel label = RingLabel.decode(state);
    return label == null
        ? new Finding(
            Standing.UNREADABLE, ring + " is a log, but not one that this nvlog-derby wrote")
        : judge(ring, label);
  }

  /** Refuses a path that the database may not take for its ring. Changes nothing. */
  void requireUsable(Path ring) throws IOException, StandardException {
    Finding finding = inspect(ring);
    if (mayReplace(ring, finding.standing())) {
      Path folder = ring.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        throw refusal("the folder of " + ring + " does not exist", "Create it");
      }
      return;
    }
    throw refusal(
        finding.description(),
        switch (finding.standing()) {
          case FOREIGN -> "A copy of a database, like any other, needs a ring of its own";
          default -> "If nothing needs that file any more, delete it";
        });
  }

  /** Opens the ring for writing, making it anew unless it is the last boot's and has the size. */
  NvLog claim(RingSettings settings, Medium medium) throws IOException, StandardException {
    Path ring = settings.ring();
    requireUsable(ring);
    // A writer that finds the ring full drains it, which is quicker than waiting.
    NvLogBuilder builder = storage.ring(ring).medium(medium).fullTimeout(Duration.ZERO);
    if (settings.capacity() != RingSettings.ANY_CAPACITY) {
      builder.capacity(settings.capacity());
    }
    if (inspect(ring).standing() == Standing.CURRENT && hasCapacity(ring, settings.capacity())) {
      try {
        return builder.open();
      } catch (LogDamagedException e) {
        // The log files are complete by now, so nothing in the ring is needed.
      }
    }
    delete(ring);
    return builder.open();
  }

  /** Deletes a ring that the database is leaving. Anything else at that path stays. */
  void retire(@Nullable Path ring) throws IOException {
    if (ring != null && mayReplace(ring, inspect(ring).standing())) {
      delete(ring);
    }
  }

  private Finding judge(Path ring, RingLabel label) throws IOException {
    var owner = new DatabaseFolder(label.owner());
    boolean here = request.database().contains(ring) || isThisFolder(owner);
    if (!here && names(owner, ring)) {
      return new Finding(Standing.FOREIGN, ring + " belongs to the database in " + owner.path());
    }
    if (mark != null && mark.attachmentId().equals(label.attachmentId())) {
      return new Finding(Standing.CURRENT, ring + " is this database's ring");
    }
    if (!label.inUse()) {
      return new Finding(Standing.RELEASED, ring + " is from another boot or another database");
    }
    String holds = ring + " may hold commits of a database that was in " + owner.path();
    return here
        ? new Finding(Standing.STALE, holds + ", but is not from this database's last boot")
        : new Finding(Standing.FOREIGN, holds);
  }

  private boolean mayReplace(Path ring, Standing standing) throws IOException {
    return switch (standing) {
      case VACANT, CURRENT, RELEASED -> true;
      case STALE -> request.replacing() || request.acceptLoss();
      case UNREADABLE -> request.acceptLoss() && wasOurs(ring);
      case FOREIGN -> false;
    };
  }

  private boolean wasOurs(Path ring) throws IOException {
    return ring.equals(request.storedRing())
        || (mark != null && ring.equals(request.database().ringNamed(mark.ringName())));
  }

  private boolean isThisFolder(DatabaseFolder folder) throws IOException {
    return Files.exists(folder.path())
        && Files.isSameFile(folder.path(), request.database().path());
  }

  private static boolean names(DatabaseFolder database, Path ring) throws IOException {
    if (Files.notExists(database.serviceProperties())) {
      return false;
    }
    String name =
        ServiceProperties.settingsIn(ServiceProperties.read(database)).get(RingSettings.RING);
    return name != null && database.ringNamed(name).equals(ring);
  }

  private boolean isEmpty(Path ring) throws IOException {
    var empty = new AtomicBoolean(true);
    try (NvLog log = storage.ring(ring).openMode(OpenMode.READ_ONLY).open()) {
      log.scan(log.checkpointLsn(), _ -> empty.set(false));
    }
    return empty.get();
  }

  private boolean hasCapacity(Path ring, long capacity) throws IOException {
    return capacity == RingSettings.ANY_CAPACITY
        || storage.describeRing(ring).capacity()
            == Math.ceilDiv(capacity, CAPACITY_GRAIN) * CAPACITY_GRAIN;
  }

  private void delete(Path ring) throws IOException {
    try {
      storage.deleteRing(ring);
    } catch (NoSuchFileException e) {
      // Gone already.
    } catch (LogFormatException | LogDamagedException e) {
      if (Files.isRegularFile(ring)) {
        Files.delete(ring);
      }
    }
  }

  private static StandardException refusal(String problem, String remedy) {
    return Refusals.refused(
        "Cannot use this ring: %s. %s. Name another with %s=<file>, or do without with %s=true."
            .formatted(problem, remedy, RingSettings.RING, RingSettings.DETACH));
  }
}
