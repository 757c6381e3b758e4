/** The commands of {@code nvlog-cli.jar}. None of this is in the jar of the library. */
@NullMarked
package io.nvlog.cli;

import org.jspecify.annotations.NullMarked;
