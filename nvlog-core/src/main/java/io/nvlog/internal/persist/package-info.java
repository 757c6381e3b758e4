/**
 * What makes a frame durable. {@link io.nvlog.internal.persist.Persistence} has one case for each
 * kind of medium, and each case can be read alone.
 */
@NullMarked
package io.nvlog.internal.persist;

import org.jspecify.annotations.NullMarked;
