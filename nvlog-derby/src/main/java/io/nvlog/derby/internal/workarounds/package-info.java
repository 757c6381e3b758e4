/** Mends faults in Derby's own recovery, which the stock log rarely meets and a ring often does. */
@NullMarked
package io.nvlog.derby.internal.workarounds;

import org.jspecify.annotations.NullMarked;
