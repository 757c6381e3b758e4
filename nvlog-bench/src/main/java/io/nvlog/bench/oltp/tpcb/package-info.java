/** A workload derived from TPC-B. Its figures are not TPC results. */
@NullMarked
package io.nvlog.bench.oltp.tpcb;

import org.jspecify.annotations.NullMarked;
