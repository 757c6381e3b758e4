package io.nvlog.internal.recovery;

import io.nvlog.internal.format.ClaimPage;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.Superblock.AtHole;
import io.nvlog.internal.format.SuperblockLayout.Header;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a recovery may keep after a <em>hole</em>: a line of the ring where a frame should start and
 * no whole one does. That follows from what the last writer acknowledged, which the superblock
 * tells, and from the evidence that its threads left.
 */
public final class HoleRule {
  private final boolean stopsAtEveryHole;
  private final boolean rebooted;
  private final long stableLsn;

  /** Null unless holes are stepped over only where this shows a writer. */
  private final @Nullable ClaimPage claims;

  /** Reads a part of the ring's file. */
  @FunctionalInterface
  public interface FileReader {
    /** Copies bytes out. */
    void load(long offset, byte[] target, int from, int length) throws IOException;
  }

  /** Works out the rule for a file of this size, as seen from a boot of the operating system. */
  public HoleRule(Header header, FileReader file, long fileSize, long bootId) throws IOException {
    Superblock.Run run = header.superblock().run();
    this.stopsAtEveryHole = run.stopsAtHole(bootId);
    this.rebooted = run.machineCrashAssumed(bootId);
    this.stableLsn = header.superblock().stableLsn();
    if (stopsAtEveryHole || run.atHole() != AtHole.STEP_OVER_CLAIMED) {
      this.claims = null;
      return;
    }
    byte[] page = new byte[ClaimPage.LENGTH];
    long offset = ClaimPage.offsetInFile(header.superblock().capacity());
    if (offset + page.length <= fileSize) {
      file.load(offset, page, 0, page.length);
    }
    this.claims = ClaimPage.decode(page, header.limit());
  }

  /** Returns the rule for a log whose claim page is not to be had. */
  public static HoleRule withoutClaims(Header header, long bootId) throws IOException {
    return new HoleRule(header, (_, _, _, _) -> {}, 0, bootId);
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
    if (rebooted || claims == null) {
      return rebooted;
    }
    // With the cache whole, the claims reach the start of the run and every frame after it.
    long reachedLsn = claims.reachedLsn();
    return reachedLsn < Math.max(stableLsn, lastFrameEndLsn) || cutLsn < reachedLsn;
  }
}
