/** Measurements that JMH does not fit: recovery, a paced writer, and single bytes of heap. */
@NullMarked
package io.nvlog.bench.scenario;

import org.jspecify.annotations.NullMarked;
