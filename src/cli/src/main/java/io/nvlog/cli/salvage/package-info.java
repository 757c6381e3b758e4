/** Copies the whole transactions of a damaged log into a new one. */
@NullMarked
package io.nvlog.cli.salvage;

import org.jspecify.annotations.NullMarked;
