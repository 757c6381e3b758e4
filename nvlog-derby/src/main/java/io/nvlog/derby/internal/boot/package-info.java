/**
 * The steps that nvlog adds to a boot and a shutdown: what the URL asks for, whose a ring is, and
 * recovery from it.
 */
@NullMarked
package io.nvlog.derby.internal.boot;

import org.jspecify.annotations.NullMarked;
