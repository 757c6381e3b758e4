/**
 * The ring: who gets which LSNs, and how far the log is whole. The one append path is {@link
 * io.nvlog.internal.ring.Appender}.
 *
 * <p>Five LSNs describe a ring, and each only grows:
 *
 * <pre>
 *   head  &le;  stable  &le;  written  &le;  end  &le;  limit  &le;  head + capacity
 * </pre>
 *
 * Below the <b>head</b>, space may be reused. Below <b>stable</b>, all is on stable storage. Below
 * <b>written</b>, all can be read from the ring. The <b>end</b> is the next LSN to give out. The
 * <b>limit</b> is a persisted promise that no frame lies beyond it.
 */
@NullMarked
package io.nvlog.internal.ring;

import org.jspecify.annotations.NullMarked;
