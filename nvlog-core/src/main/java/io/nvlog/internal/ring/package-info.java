/**
 * The ring: reserving, storing and persisting frames. The append path is {@link
 * io.nvlog.internal.ring.Appender}.
 *
 * <p>Five LSNs describe a ring, and each only grows:
 *
 * <pre>
 *   head  &le;  synced  &le;  written  &le;  tail  &le;  limit  &le;  head + capacity
 * </pre>
 *
 * Below the <b>head</b>, space may be reused. Below <b>synced</b>, all is on stable storage. Below
 * <b>written</b>, all is stored and fenced. The <b>tail</b> is the next LSN to give out. The
 * <b>limit</b> is a persisted promise that no frame lies beyond it.
 */
@NullMarked
package io.nvlog.internal.ring;

import org.jspecify.annotations.NullMarked;
