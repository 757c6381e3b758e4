package io.nvlog.internal.recovery;

import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import io.nvlog.internal.store.Archive;
import org.jspecify.annotations.Nullable;

/**
 * A log that is claimed, mapped and recovered, with no thread of its own yet.
 *
 * @param resources the claims and mappings, to close in the end
 * @param claim the claim on its ring
 * @param status whether it runs
 * @param ring its ring
 * @param claimDevice what maps the claim page, if writers have to keep that
 * @param superblocks its superblock
 * @param archive its archive, if it has one
 * @param bytes reads both
 * @param verdict what recovery decided
 * @param found its header, as it was before recovery
 * @param created whether it is new
 */
public record OpenedLog(
    Resources resources,
    Disk.Claim claim,
    Status status,
    Ring ring,
    @Nullable Device claimDevice,
    Superblocks superblocks,
    @Nullable Archive archive,
    LogBytes bytes,
    Verdict verdict,
    SuperblockLayout.Header found,
    boolean created) {

  /** Returns this log with the report of the open just before it, which is what met the crash. */
  OpenedLog reporting(OpenedLog first) {
    Verdict told =
        new Verdict(
            verdict.endLsn(),
            verdict.stableLsn(),
            verdict.gaps(),
            verdict.losers(),
            first.verdict.tally());
    return new OpenedLog(
        resources,
        claim,
        status,
        ring,
        claimDevice,
        superblocks,
        archive,
        bytes,
        told,
        first.found,
        created);
  }
}
