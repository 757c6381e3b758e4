/**
 * The log's named failures. All are {@link java.io.IOException}s, and their messages say where.
 * Their constructors are public so that the log can throw them, and a test can imitate it.
 */
@NullMarked
package io.nvlog.error;

import org.jspecify.annotations.NullMarked;
