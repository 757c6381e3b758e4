/** The smallest transaction there is, so the one in which the log weighs most. */
@NullMarked
package io.nvlog.bench.oltp.singlerow;

import org.jspecify.annotations.NullMarked;
