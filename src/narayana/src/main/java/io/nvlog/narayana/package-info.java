/**
 * Keeps the records of the Narayana transaction manager in nvlog. Name {@link
 * io.nvlog.narayana.NvLogObjectStore} as the store's type; {@link
 * io.nvlog.narayana.NvLogEnvironmentBean} has the options.
 */
@NullMarked
package io.nvlog.narayana;

import org.jspecify.annotations.NullMarked;
