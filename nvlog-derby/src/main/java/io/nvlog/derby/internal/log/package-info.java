/**
 * Derby's log while a database runs: the loggers, checkpoints, backups and replication, and the
 * handover from the stock log.
 */
@NullMarked
package io.nvlog.derby.internal.log;

import org.jspecify.annotations.NullMarked;
