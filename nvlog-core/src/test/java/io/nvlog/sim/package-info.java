/**
 * A simulated machine that runs the production log and can lose power at any step. Start at {@link
 * io.nvlog.sim.Machine}.
 *
 * <p>The fault model:
 *
 * <ul>
 *   <li><b>Persistent memory.</b> Only an aligned 8-byte word is atomic. A store is stable once its
 *       own thread has fenced. Until then each of its words may land or not.
 *   <li><b>Files.</b> Only a 512-byte sector is atomic. A write is stable once a sync of its range,
 *       begun after it, has returned. Until then each sector may hold any version that it has had.
 *       An unsynced file may be cut short.
 *   <li><b>Folders.</b> Until the folder is synced, each creation, renaming and deletion may be
 *       lost, whatever becomes of the others.
 *   <li><b>Errors.</b> A failed write may have written a part. A failed sync writes some sectors,
 *       and leaves the rest readable but clean, so that no later sync writes them.
 *   <li><b>A killed process</b> may be in the middle of a store. The caches stay, and are no more
 *       stable than they were.
 *   <li><b>A lost cache</b> is a power cut that keeps the boot id, as when a volume is pulled.
 * </ul>
 */
package io.nvlog.sim;
