/** The log's named failures. All are {@link java.io.IOException}s, and their messages say where. */
@NullMarked
package io.nvlog.error;

import org.jspecify.annotations.NullMarked;
