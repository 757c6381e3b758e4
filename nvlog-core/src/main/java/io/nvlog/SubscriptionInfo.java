package io.nvlog;

import io.nvlog.internal.log.SubscriptionInfoImpl;

/** Where a {@link Subscription} stood at one moment. Immutable. */
public sealed interface SubscriptionInfo permits SubscriptionInfoImpl {
  /** Returns the name. */
  String name();

  /** Returns the acknowledged position, at which its next reader starts. */
  long position();

  /** Returns how many bytes of log, with headers and padding, follow that position. */
  long lagBytes();

  /** Tells whether the log has let go of commits that were not acknowledged. */
  boolean invalidated();
}
