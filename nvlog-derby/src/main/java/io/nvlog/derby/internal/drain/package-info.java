/** Copies the ring to Derby's log files, and keeps the mark that says how far they are complete. */
@NullMarked
package io.nvlog.derby.internal.drain;

import org.jspecify.annotations.NullMarked;
