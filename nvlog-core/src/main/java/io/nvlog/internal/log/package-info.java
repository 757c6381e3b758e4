/** A running log: transactions, readers, checkpoints, and the background threads. */
@NullMarked
package io.nvlog.internal.log;

import org.jspecify.annotations.NullMarked;
