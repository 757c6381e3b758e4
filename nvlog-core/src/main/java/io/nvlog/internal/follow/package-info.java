/** Reads a log that another process may be writing, with no lock and no help from that process. */
@NullMarked
package io.nvlog.internal.follow;

import org.jspecify.annotations.NullMarked;
