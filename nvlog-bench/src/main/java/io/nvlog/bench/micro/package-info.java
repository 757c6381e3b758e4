/**
 * Measures commits. A {@code Race} gives each contender a JVM, where a {@code Runner} drives a
 * {@code Crew} of writers, and lets those JVMs take short turns.
 */
@NullMarked
package io.nvlog.bench.micro;

import org.jspecify.annotations.NullMarked;
