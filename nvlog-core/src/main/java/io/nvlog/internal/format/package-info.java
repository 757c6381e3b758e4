/** The bytes of rings and archives, one class for each layout. All numbers are little-endian. */
@NullMarked
package io.nvlog.internal.format;

import org.jspecify.annotations.NullMarked;
