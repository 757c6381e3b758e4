package io.nvlog.derby.internal.boot;

import static java.util.Objects.requireNonNull;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.NvLogBuilder;
import io.nvlog.OpenMode;
import io.nvlog.derby.internal.boot.RingCustody.Finding;
import io.nvlog.derby.internal.boot.RingCustody.Standing;
import io.nvlog.derby.internal.database.RingSettings;
import io.nvlog.derby.internal.database.Storage;
import io.nvlog.derby.internal.database.Warnings;
import io.nvlog.derby.internal.label.RingLabel;
import io.nvlog.error.LogDamagedException;
import io.nvlog.error.LogFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.apache.derby.shared.common.error.StandardException;

/**
 * Makes, reuses and gives up ring files, as far as {@link RingCustody} allows. A ring that some
 * database might still need is never deleted or reused: it is renamed, and the user is told.
 */
final class RingFiles {
  private static final long CAPACITY_GRAIN = 4096;

  /** Commits sync for themselves there, and would only queue behind the ring's own flushes. */
  private static final Duration DURABLE_RING_FLUSH_INTERVAL = Duration.ofSeconds(2);

  private final RingCustody custody;
  private final Storage storage;
  private final Warnings warnings;

  RingFiles(RingCustody custody, Storage storage, Warnings warnings) {
    this.custody = custody;
    this.storage = storage;
    this.warnings = warnings;
  }

  /** Returns where a ring is kept. A database that needs it finds it by the id in its mark. */
  static Path keptAs(Path ring, UUID attachmentId) {
    return ring.resolveSibling(ring.getFileName() + ".kept-" + attachmentId);
  }

  /** Opens the ring for writing, making it anew unless it is the last boot's and has the size. */
  NvLog claim(RingSettings settings, Medium medium) throws IOException, StandardException {
    Path ring = settings.ring();
    Finding finding = custody.requireUsable(ring);
    // A writer that finds the ring full drains it, which is quicker than waiting.
    NvLogBuilder builder = storage.ring(ring).medium(medium).fullTimeout(Duration.ZERO);
    if (medium == Medium.FILE || medium == Medium.AUTO) {
      builder.flushInterval(DURABLE_RING_FLUSH_INTERVAL);
    }
    if (settings.capacity() != RingSettings.ANY_CAPACITY) {
      builder.capacity(settings.capacity());
    }
    if (custody.mayBeNeeded(ring, finding)) {
      keep(ring, finding);
    } else if (finding.standing() == Standing.VACANT) {
      Files.createDirectories(requireNonNull(ring.getParent()));
    } else {
      if (finding.standing() == Standing.CURRENT && hasCapacity(ring, settings.capacity())) {
        try {
          return builder.open();
        } catch (LogDamagedException e) {
          // The log files hold all that it held.
        }
      }
      storage.deleteRing(ring);
    }
    return builder.open();
  }

  /** Gives up a ring that the database is leaving. Anything else at that path stays. */
  void retire(Path ring) throws IOException {
    Finding finding = custody.inspect(ring);
    if (finding.standing() == Standing.VACANT || !custody.mayTakePath(ring, finding.standing())) {
      return;
    }
    if (custody.mayBeNeeded(ring, finding)) {
      warnings.add(
          Warnings.RING_KEPT,
          "The database has left its ring %s in place, as another may need it. If none does, delete it."
              .formatted(ring));
    } else {
      storage.deleteRing(ring);
    }
  }

  private void keep(Path ring, Finding finding) throws IOException, StandardException {
    if (RingCustody.isDevice(ring)) {
      throw RingCustody.refusal(
          ring + " may hold commits that this database lacks",
          "If no database needs them, delete the log with the nvlog tool");
    }
    try {
      storage.ring(ring).openMode(OpenMode.READ_ONLY).open().close(); // fails if it has a writer
    } catch (LogFormatException | LogDamagedException e) {
      // Then it has none.
    }
    RingLabel label = finding.label();
    Path kept = keptAs(ring, label == null ? UUID.randomUUID() : label.attachmentId());
    if (Files.exists(kept)) {
      kept = keptAs(ring, UUID.randomUUID()); // the same ring, put back by hand
    }
    storage.moveRing(ring, kept);
    warnings.add(
        Warnings.RING_KEPT,
        "The old ring is now %s, as another database may need it. If none does, delete it."
            .formatted(kept));
  }

  private boolean hasCapacity(Path ring, long capacity) throws IOException {
    return capacity == RingSettings.ANY_CAPACITY
        || storage.describeRing(ring).capacity()
            == Math.ceilDiv(capacity, CAPACITY_GRAIN) * CAPACITY_GRAIN;
  }
}
