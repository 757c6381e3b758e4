/** The import of a large file. */
@NullMarked
package io.nvlog.bench.oltp.csvimport;

import org.jspecify.annotations.NullMarked;
