/** The exported interfaces: transactions, batches, readers and checkpoints. */
@NullMarked
package io.nvlog.internal.log;

import org.jspecify.annotations.NullMarked;
