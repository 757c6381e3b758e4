package io.nvlog;

import io.nvlog.error.SubscriptionInvalidatedException;
import io.nvlog.internal.log.SubscriptionImpl;
import java.io.IOException;

/**
 * A tail with a name, whose place the log remembers. The log keeps every commit that has not been
 * acknowledged, past any checkpoint, and delivers it again to the next reader of that name. One
 * thread may use it at a time.
 *
 * <p>Once it has been {@linkplain NvLogBuilder#maxSubscriptionLag invalidated}, {@link #poll} and
 * {@link #acknowledge} throw {@link SubscriptionInvalidatedException}.
 */
public sealed interface Subscription extends LogTail permits SubscriptionImpl {
  /** Returns the name. */
  String name();

  /**
   * Declares that every transaction which {@link #poll} has delivered in full is dealt with. That
   * is on stable storage on return, on every medium, so it costs a few syncs on a disk.
   */
  void acknowledge() throws IOException;

  /** Frees the name for another reader. It acknowledges nothing, and the subscription stays. */
  @Override
  void close() throws IOException;
}
