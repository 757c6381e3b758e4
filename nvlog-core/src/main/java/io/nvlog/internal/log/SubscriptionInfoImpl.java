package io.nvlog.internal.log;

import io.nvlog.SubscriptionInfo;
import io.nvlog.internal.format.Superblock;
import java.util.List;

/** See {@link SubscriptionInfo}. */
public record SubscriptionInfoImpl(String name, long position, long lagBytes, boolean invalidated)
    implements SubscriptionInfo {

  /** Lists the subscriptions of a log that ends at an LSN, by name. */
  public static List<SubscriptionInfo> listOf(Superblock block, long endLsn) {
    return block.subscriptions().entrySet().stream()
        .<SubscriptionInfo>map(
            entry ->
                new SubscriptionInfoImpl(
                    entry.getKey(),
                    entry.getValue(),
                    block.jumps().distance(entry.getValue(), endLsn),
                    entry.getValue() < block.start().position()))
        .toList();
  }

  @Override
  public String toString() {
    return "\"%s\" at LSN %d, %s"
        .formatted(name, position, invalidated ? "invalidated" : lagBytes + " bytes behind");
  }
}
