/**
 * nvlog as the transaction log of unmodified Apache Derby. Put this jar on the class path and name
 * a ring file in the URL:
 *
 * <pre>jdbc:derby:db;create=true;nvlog=/mnt/pmem/db.ring</pre>
 *
 * <p>{@link io.nvlog.derby.NvLogStatus} is the only class for applications. The others here are
 * public because Derby creates them. Nothing in the {@code internal} packages is API.
 *
 * <h2>How it works</h2>
 *
 * <pre>
 * transaction -&gt; RingLogger -&gt; RingLog -&gt; the ring -&gt; Drainer -&gt; LogFileWriter -&gt; log/logN.dat
 *                                                              '-&gt; MarkFile      -&gt; log/nvlog.mark
 * </pre>
 *
 * <p>A record's place in the ring decides its place in Derby's log files ({@code FileMap}), so one
 * atomic step orders it in both, and a commit is done once it is in the ring. The drainer copies
 * the ring to the files, syncs them, and syncs a <em>mark</em> that says how far they are complete.
 * No page is written before the mark covers it.
 *
 * <p>After a crash, {@code RingRecovery} cuts the files back to the mark and appends the ring's
 * tail. From there the stock log does what it always does: recovery, rollback, restore. Until then
 * a <em>guard</em> in {@code service.properties} keeps a Derby without this jar out.
 *
 * <p>An <em>LSN</em> is a position in the ring's log. An <em>instant</em> is Derby's word for a
 * file number and a position in that file, packed into a long.
 */
@NullMarked
package io.nvlog.derby;

import org.jspecify.annotations.NullMarked;
