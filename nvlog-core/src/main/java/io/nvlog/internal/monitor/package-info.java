/** What the log tells those who watch it: messages, and flight-recorder events. */
@NullMarked
package io.nvlog.internal.monitor;

import org.jspecify.annotations.NullMarked;
