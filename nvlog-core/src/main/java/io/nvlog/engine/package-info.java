/**
 * For builders of storage engines: ARIES recovery ({@link io.nvlog.engine.AriesLog}), differential
 * page records ({@link io.nvlog.engine.PageDiff}), and bare records for an engine that has its own
 * transactions ({@link io.nvlog.engine.RawLog}).
 */
@NullMarked
package io.nvlog.engine;

import org.jspecify.annotations.NullMarked;
