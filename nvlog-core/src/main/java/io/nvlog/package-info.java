/**
 * A write-ahead log that commits at memory speed.
 *
 * {@snippet :
 * try (NvLog log = NvLog.builder(Path.of("orders.nvlog")).open()) { // creates, or opens and recovers
 *   log.replay(record -> apply(record.toByteArray()));              // what earlier runs committed
 *
 *   log.append(order);                                              // durable on return
 *   try (Transaction tx = log.begin()) {                            // all or nothing
 *     tx.append(debit);
 *     tx.append(credit);
 *     tx.commit();
 *   }
 *
 *   long lsn = log.endLsn();                                        // while no other thread writes
 *   saveSnapshot();
 *   log.checkpoint(lsn);                                            // frees the space
 * }
 * }
 *
 * <p>A log sequence number (LSN) is a byte position in an endless log. LSNs only grow, and none is
 * given out twice. The file is a ring of fixed size that holds the newest part of that log, so an
 * application has to take checkpoints, or give the log an archive.
 */
@NullMarked
package io.nvlog;

import org.jspecify.annotations.NullMarked;
