/** A workload derived from TPC-C. Its figures are not TPC results. */
@NullMarked
package io.nvlog.bench.oltp.tpcc;

import org.jspecify.annotations.NullMarked;
