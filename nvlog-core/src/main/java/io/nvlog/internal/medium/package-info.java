/**
 * The seam between the log and the machine. Every store, fence, sync, file operation, wait and
 * thread goes through {@link io.nvlog.internal.medium.Host}, so that a simulator can stand in.
 */
@NullMarked
package io.nvlog.internal.medium;

import org.jspecify.annotations.NullMarked;
