/**
 * The report's plots. Nothing outside this package may name its classes, as the demo's build leaves
 * it out.
 */
@NullMarked
package io.nvlog.bench.plot;

import org.jspecify.annotations.NullMarked;
