package io.nvlog.internal.recovery;

import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.format.MountSection;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.format.SuperblockLayout.Header;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.MountId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a recovery may keep after a <em>hole</em>: a line of the ring where a frame should start and
 * no whole one does. That follows from what the last writer acknowledged, which the superblock
 * tells, and from the evidence that its threads left.
 */
public final class HoleRule {
  /** The rule for a log that was closed, and so has no holes. */
  static final HoleRule CLOSED = new HoleRule(false, false, 0, null);

  private final boolean stopsAtEveryHole;
  private final boolean cacheGone;
  private final long stableLsn;

  /** Null unless holes are stepped over only where this shows a writer. */
  private final @Nullable ClaimPage claims;

  /** Reads a part of the ring's file. */
  @FunctionalInterface
  public interface FileReader {
    /** Copies bytes out. */
    void load(long offset, byte[] target, int from, int length) throws IOException;
  }

  private HoleRule(
      boolean stopsAtEveryHole, boolean cacheGone, long stableLsn, @Nullable ClaimPage claims) {
    this.stopsAtEveryHole = stopsAtEveryHole;
    this.cacheGone = cacheGone;
    this.stableLsn = stableLsn;
    this.claims = claims;
  }

  /** Works out the rule for a ring, whose file has this header and this size. */
  public static HoleRule of(Disk disk, Path ring, Header header, FileReader file, long fileSize)
      throws IOException {
    Superblock block = header.superblock();
    HoleRule plain = withoutClaims(header, disk.bootId());
    if (plain.cacheGone || !block.run().atHole().wasUnsynced()) {
      return plain;
    }
    ClaimPage claims = plain.claims == null ? null : readClaims(header, file, fileSize);
    MountId mount = MountSection.of(block).orElse(null);
    boolean remounted = mount != null && disk.isCutOffFrom(mount, ring);
    // An orderly unmount loses nothing, and leaves the file just as the kill did.
    if (remounted && (claims == null || !KillEvidence.isComplete(ring, header, file, claims))) {
      return new HoleRule(true, true, block.stableLsn(), null);
    }
    return new HoleRule(plain.stopsAtEveryHole, remounted, block.stableLsn(), claims);
  }

  /** Returns the rule for a log whose claim page is not to be had. */
  public static HoleRule withoutClaims(Header header, long bootId) {
    Superblock.Run run = header.superblock().run();
    boolean rebooted = run.machineCrashAssumed(bootId);
    boolean goesByClaims = !rebooted && run.atHole() == AtHole.STEP_OVER_CLAIMED;
    return new HoleRule(
        run.atHole().stops() || rebooted,
        rebooted,
        header.superblock().stableLsn(),
        goesByClaims ? new ClaimPage(List.of(), 0) : null);
  }

  private static ClaimPage readClaims(Header header, FileReader file, long fileSize)
      throws IOException {
    byte[] page = new byte[ClaimPage.LENGTH];
    long offset = ClaimPage.offsetInFile(header.superblock().capacity());
    if (offset + page.length <= fileSize) {
      file.load(offset, page, 0, page.length);
    }
    return ClaimPage.decode(page, header.limit());
  }

  /** Tells whether commits were only in a page cache that a reboot or an unmount has ended. */
  public boolean cacheGone() {
    return cacheGone;
  }

  /** Returns the LSN from which every frame has to be dropped, given that there is this hole. */
  public long cutLsn(long holeLsn) {
    if (claims != null) {
      // A frame that is newer than the claims may build on what the claimant went on to commit.
      return claims.covers(holeLsn) ? claims.reachedLsn() : holeLsn;
    }
    return stopsAtEveryHole ? holeLsn : Long.MAX_VALUE;
  }

  /**
   * Tells whether commits that were only in memory may be gone.
   *
   * @param cutLsn the lowest {@link #cutLsn} of all holes
   * @param lastFrameEndLsn where the last whole frame ends, kept or not
   */
  public boolean cacheLost(long cutLsn, long lastFrameEndLsn) {
    if (cacheGone || claims == null) {
      return cacheGone;
    }
    // With the cache whole, the claims reach the start of the run and every frame after it.
    long reachedLsn = claims.reachedLsn();
    return reachedLsn < Math.max(stableLsn, lastFrameEndLsn) || cutLsn < reachedLsn;
  }
}
