/** Temporary files that do not outlive the tool. */
@NullMarked
package io.nvlog.cli.scratch;

import org.jspecify.annotations.NullMarked;
