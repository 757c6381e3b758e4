/** Prints for people and for programs, and lets no byte of a log drive a terminal. */
@NullMarked
package io.nvlog.cli.output;

import org.jspecify.annotations.NullMarked;
