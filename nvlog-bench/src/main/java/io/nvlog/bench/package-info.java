/** The command line of the benchmarks and the demo. */
@NullMarked
package io.nvlog.bench;

import org.jspecify.annotations.NullMarked;
