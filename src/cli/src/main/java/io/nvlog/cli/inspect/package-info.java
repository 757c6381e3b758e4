/**
 * Reads rings and archives that the library would refuse. It takes no lasting lock, and never
 * writes.
 */
@NullMarked
package io.nvlog.cli.inspect;

import org.jspecify.annotations.NullMarked;
