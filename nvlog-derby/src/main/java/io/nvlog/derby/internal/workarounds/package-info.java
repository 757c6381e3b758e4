/** Mends faults of Derby's own, most of which the stock log rarely meets and a ring often does. */
@NullMarked
package io.nvlog.derby.internal.workarounds;

import org.jspecify.annotations.NullMarked;
