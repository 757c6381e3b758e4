/** Writes and reads the bytes of Derby's log records. */
@NullMarked
package io.nvlog.derby.internal.record;

import org.jspecify.annotations.NullMarked;
