/** The logs that are compared, each behind the same small interface. */
@NullMarked
package io.nvlog.bench.contender;

import org.jspecify.annotations.NullMarked;
