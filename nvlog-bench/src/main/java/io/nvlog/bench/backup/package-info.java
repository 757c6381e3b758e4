/** The speed of backups and restores, and what a backup costs a writer. */
@NullMarked
package io.nvlog.bench.backup;

import org.jspecify.annotations.NullMarked;
