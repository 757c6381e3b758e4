/**
 * Keeps the state of a MicroRaft node in nvlog. Start at {@link io.nvlog.raft.NvLogRaftStore}; with
 * {@link io.nvlog.raft.BinaryRaftSerializer}, an application has to serialize only its own types.
 */
@NullMarked
package io.nvlog.raft;

import org.jspecify.annotations.NullMarked;
