/** Measurements of other things than a rate: recovery, a paced writer, heap, and idle logs. */
@NullMarked
package io.nvlog.bench.scenario;

import org.jspecify.annotations.NullMarked;
