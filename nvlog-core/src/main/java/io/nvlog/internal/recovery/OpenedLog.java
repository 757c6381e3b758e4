package io.nvlog.internal.recovery;

import io.nvlog.internal.archive.Archive;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Superblocks;
import org.jspecify.annotations.Nullable;

/**
 * A log that is claimed, mapped and recovered, with no thread of its own yet.
 *
 * @param resources the claims and mappings, to close in the end
 * @param status whether it runs
 * @param ring its ring
 * @param superblocks its superblock
 * @param archive its archive, if it has one
 * @param bytes reads both
 * @param verdict what recovery decided
 * @param found its header, as it was before recovery
 * @param created whether it is new
 */
public record OpenedLog(
    Resources resources,
    Status status,
    Ring ring,
    Superblocks superblocks,
    @Nullable Archive archive,
    LogBytes bytes,
    Verdict verdict,
    SuperblockLayout.Header found,
    boolean created) {}
