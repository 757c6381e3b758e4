/**
 * Other people's logs, each at the durability of the nvlog medium that it is compared with. Nothing
 * outside this package may name its classes, as the demo's build leaves it out.
 */
@NullMarked
package io.nvlog.bench.peer;

import org.jspecify.annotations.NullMarked;
