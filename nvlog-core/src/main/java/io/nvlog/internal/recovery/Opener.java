package io.nvlog.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.nvlog.Medium;
import io.nvlog.OpenMode;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.MediumUnavailableException;
import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.format.FrameCursor;
import io.nvlog.internal.format.LogIdentity;
import io.nvlog.internal.format.MountSection;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.persist.Persistence;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import io.nvlog.internal.store.Archive;
import io.nvlog.internal.store.ArchiveLink;
import io.nvlog.internal.store.OpenOptions;
import io.nvlog.internal.store.RingFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens one log. Everything that can refuse it comes before anything that changes it. */
public final class Opener {
  private final Host host;
  private final Disk disk;
  private final OpenOptions options;
  private final Path file;
  private final ArchiveLink archiveLink;
  private final Resources resources;
  private final Disk.Claim claim;
  private final boolean toResize;
  private boolean created;

  private Opener(Host host, OpenOptions options, boolean toResize, Resources resources)
      throws IOException {
    this.host = host;
    this.disk = host.disk();
    this.options = options;
    this.file = disk.resolve(options.file());
    this.archiveLink = new ArchiveLink(disk, file, options);
    this.resources = resources;
    this.toResize = toResize;
    this.claim = resources.add(disk.claim(file, options.readOnly()));
  }

  /** Creates or opens a log, and recovers it, with the help of a prescan if there was one. */
  public static OpenedLog open(Host host, OpenOptions options, @Nullable Prescan prescan)
      throws IOException {
    return Resources.gather(resources -> new Opener(host, options, false, resources).open(prescan));
  }

  /** As {@link #open}, but it leaves alone an archive that may be another copy's. */
  static OpenedLog openToResize(Host host, OpenOptions options) throws IOException {
    return Resources.gather(resources -> new Opener(host, options, true, resources).open(null));
  }

  private OpenedLog open(@Nullable Prescan prescan) throws IOException {
    boolean isDevice = disk.isDevice(file);
    if (toResize) {
      claim.requireReplaceable();
    }
    if (!isDevice && mustCreate(disk.exists(file))) {
      Superblock block = newSuperblock(RingFiles.capacityOfFile(options.capacity()));
      RingFiles.create(disk, file, block, options.medium());
    }
    // A writer maps the header by itself, so that its syncs do not queue behind the ring's.
    Device headerDevice = map();
    Device ringDevice = options.readOnly() ? headerDevice : map();
    claim.lockRing();
    if (isDevice && mustCreate(!RingFiles.isBlank(headerDevice))) {
      long capacity = RingFiles.capacityOfDevice(file, headerDevice, options.capacity());
      RingFiles.replaceHeader(headerDevice, SuperblockLayout.encodeHeader(newSuperblock(capacity)));
    }
    return recover(headerDevice, ringDevice, prescan);
  }

  private boolean mustCreate(boolean exists) throws IOException {
    if (exists && options.mode() == OpenMode.CREATE_ONLY) {
      throw new FileAlreadyExistsException(file.toString());
    }
    if (!exists && (options.mode() == OpenMode.OPEN_ONLY || options.readOnly())) {
      throw new NoSuchFileException(file.toString(), null, "there is no log here");
    }
    created = !exists;
    return created;
  }

  private Superblock newSuperblock(long capacity) throws IOException {
    return Superblock.fresh(
        LogIdentity.random(host.random()), capacity, archiveLink.settingForNewLog());
  }

  private Device map() throws IOException {
    var mapping =
        new Disk.Mapping(options.medium(), options.readOnly(), options.writeLatencyNanos());
    try {
      return resources.add(disk.map(file, mapping));
    } catch (MediumUnavailableException e) {
      if (created) {
        Resources.closeAfter(e, () -> disk.delete(file));
      }
      throw e;
    }
  }

  private OpenedLog recover(Device headerDevice, Device ringDevice, @Nullable Prescan prescan)
      throws IOException {
    Header header = RingFiles.readHeader(file, headerDevice);
    Superblock block = header.superblock();
    Status status = new Status(file);
    Ring ring = new Ring(ringDevice, block);
    Superblocks superblocks = new Superblocks(headerDevice, header, status, host.scheduler());
    Archive archive = archiveLink.attach(block, resources);
    LogBytes bytes = new LogBytes(ring, superblocks, archive, status);
    long fileIdentity = ringDevice.fileIdentity();
    // A copy may be sparse, also one that was restored over the original and has its identity.
    // FILE can leave that case to chance, as a full disk is an error there and not a signal.
    boolean mayBeSparse =
        ringDevice.medium() != Medium.FILE || fileIdentity != block.run().fileIdentity();
    if (!options.readOnly() && !created && mayBeSparse) {
      ringDevice.allocate();
    }

    Verdict known = prescan == null ? null : prescan.verdictOn(block);
    Verdict verdict = known != null ? known : scan(header, ringDevice, bytes);
    Device claimDevice = null;
    if (options.readOnly()) {
      bytes.pretendSealed(verdict.gaps());
    } else {
      beginWriting(header, headerDevice);
      superblocks.rewrite();
      new Seal(ring, verdict).run();
      long bootId = disk.bootId();
      AtHole atHole = Persistence.atHole(ringDevice.medium(), bootId);
      if (atHole == AtHole.STEP_OVER_CLAIMED) {
        claimDevice = withClaimPage(ringDevice, block.capacity());
        ClaimPage.noteStart(claimDevice, block.capacity(), verdict.endLsn());
      }
      if (archive != null && !block.archive().exists()) {
        archiveLink.takeOver(archive, superblocks, host.random()); // before the ring relies on it
      }
      // Only now, because it changes how a later recovery would read whatever is not sealed.
      boolean takesOver = !toResize || archiveLink.isProven();
      var run =
          new Superblock.Run(atHole, bootId, takesOver ? fileIdentity : block.run().fileIdentity());
      var setting = takesOver ? archiveLink.setting(block.archive()) : block.archive();
      superblocks.update(old -> withMount(old.withRun(run, setting).withStable(verdict.endLsn())));
      if (archive != null && takesOver) {
        archiveLink.takeOver(archive, superblocks, host.random());
      }
      ringDevice.prefault();
    }
    return new OpenedLog(
        resources,
        claim,
        status,
        ring,
        claimDevice,
        superblocks,
        archive,
        bytes,
        verdict,
        header,
        created);
  }

  private Verdict scan(Header header, Device ringDevice, LogBytes bytes) throws IOException {
    var rule = HoleRule.of(disk, file, header, ringDevice::load, ringDevice.size());
    try (FrameCursor cursor = bytes.cursor()) {
      return new Scan(cursor, header.superblock(), header.limit(), rule).run();
    }
  }

  /** Commits that are only in the page cache last no longer than the mount, so it is recorded. */
  private Superblock withMount(Superblock block) {
    return block.run().atHole().wasUnsynced()
        ? disk.mountOf(file).map(mount -> MountSection.addTo(block, mount)).orElse(block)
        : block;
  }

  /** Returns a mapping that reaches the claim page, which a file of format 1 has yet to get. */
  private Device withClaimPage(Device device, long capacity) throws IOException {
    if (device.size() >= RingFiles.fileSize(capacity)) {
      return device;
    }
    device.growTo(RingFiles.fileSize(capacity));
    return map();
  }

  private void beginWriting(Header header, Device headerDevice) throws IOException {
    resources.add(claim.sign());
    // Until now only a lock kept others out, and the application may have dropped that.
    if (RingFiles.readHeader(file, headerDevice).sequence() != header.sequence()) {
      throw new LogLockedException(file, "another process opened the log meanwhile");
    }
    // The last run may have died between giving the file its name and making that durable.
    if (!created && !disk.isDevice(file)) {
      try {
        disk.syncFolder(requireNonNull(file.getParent()));
      } catch (AccessDeniedException e) {
        // Whoever may not even list the folder did not create the file.
      }
    }
  }
}
