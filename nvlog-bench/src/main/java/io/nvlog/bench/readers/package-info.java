/** What readers cost a writer, and how quickly they get its commits. */
@NullMarked
package io.nvlog.bench.readers;

import org.jspecify.annotations.NullMarked;
