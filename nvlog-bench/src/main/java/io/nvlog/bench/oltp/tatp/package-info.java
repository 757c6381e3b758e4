/** A workload derived from the Telecom Application Transaction Processing benchmark. */
@NullMarked
package io.nvlog.bench.oltp.tatp;

import org.jspecify.annotations.NullMarked;
