/** The command that runs everything, judges it against the project's goals, and writes it up. */
@NullMarked
package io.nvlog.bench.report;

import org.jspecify.annotations.NullMarked;
