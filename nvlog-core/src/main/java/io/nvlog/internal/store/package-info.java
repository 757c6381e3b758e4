/** A log's files: the ring file, the archive, and whose they are. */
@NullMarked
package io.nvlog.internal.store;

import org.jspecify.annotations.NullMarked;
