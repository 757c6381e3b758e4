/** From a path to a log whose frames are all whole: creating, opening, scanning and sealing. */
@NullMarked
package io.nvlog.internal.recovery;

import org.jspecify.annotations.NullMarked;
