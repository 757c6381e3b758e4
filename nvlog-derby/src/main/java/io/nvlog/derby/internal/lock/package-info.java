/**
 * Early lock release: a transaction gives up its locks once its last record is in the log, and
 * waits for the sync afterwards, so that commits on one row can share a sync.
 *
 * <p>A transaction that has released its locks, and is not yet durable, is <em>pending</em>. Three
 * rules keep that from showing:
 *
 * <ol>
 *   <li>The pending transaction itself does not return before it is durable.
 *   <li>Whoever locks a row that a pending transaction changed waits for it, unless an {@code
 *       INSERT}, {@code UPDATE} or {@code DELETE} is locking the row in order to change it.
 *   <li>A transaction that went ahead in that way <em>builds on</em> the pending one. It waits for
 *       it in its next query, or else when it ends, even if it has written nothing.
 * </ol>
 *
 * <p>Recovery needs no rule. The records of the second transaction follow the end of the first in
 * the log, and a record never survives a crash without those before it.
 */
@NullMarked
package io.nvlog.derby.internal.lock;

import org.jspecify.annotations.NullMarked;
