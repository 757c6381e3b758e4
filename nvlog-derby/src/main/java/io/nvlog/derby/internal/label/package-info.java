/**
 * The label that says whose a ring is. The command-line tool reads it too, and has no Derby, so
 * this package uses nothing but the JDK.
 */
@NullMarked
package io.nvlog.derby.internal.label;

import org.jspecify.annotations.NullMarked;
