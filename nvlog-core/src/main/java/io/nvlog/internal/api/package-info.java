/** The implementations of the exported interfaces: they check arguments, and delegate. */
@NullMarked
package io.nvlog.internal.api;

import org.jspecify.annotations.NullMarked;
