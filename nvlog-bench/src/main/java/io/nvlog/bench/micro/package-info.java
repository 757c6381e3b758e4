/** JMH benchmarks, and the commands that sweep them into one table. */
@NullMarked
package io.nvlog.bench.micro;

import org.jspecify.annotations.NullMarked;
