/** The shutdown and boot of a database. */
@NullMarked
package io.nvlog.bench.oltp.restart;

import org.jspecify.annotations.NullMarked;
