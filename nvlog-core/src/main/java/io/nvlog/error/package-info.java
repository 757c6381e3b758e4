/** The log's named failures. All are {@link java.io.IOException}s, and all name the file. */
@NullMarked
package io.nvlog.error;

import org.jspecify.annotations.NullMarked;
