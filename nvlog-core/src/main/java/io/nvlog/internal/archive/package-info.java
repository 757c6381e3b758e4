/** The folder of segment files that holds the part of a log that has left the ring. */
@NullMarked
package io.nvlog.internal.archive;

import org.jspecify.annotations.NullMarked;
