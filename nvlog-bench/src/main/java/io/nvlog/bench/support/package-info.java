/** What every command shares: folders, child JVMs, statistics and tables. */
@NullMarked
package io.nvlog.bench.support;

import org.jspecify.annotations.NullMarked;
