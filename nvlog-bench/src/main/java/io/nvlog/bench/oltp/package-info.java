/** Runs SQL workloads on embedded Derby, with its own log or with nvlog. */
@NullMarked
package io.nvlog.bench.oltp;

import org.jspecify.annotations.NullMarked;
