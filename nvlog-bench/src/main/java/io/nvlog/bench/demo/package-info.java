/** Derby on nvlog beside stock Derby, then a crash, a recovery and an audit. */
@NullMarked
package io.nvlog.bench.demo;

import org.jspecify.annotations.NullMarked;
