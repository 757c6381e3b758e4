package io.nvlog.bench.oltp.tatp;

import io.nvlog.bench.oltp.Dice;

/** The input of one transaction. A {@code type} is from 1 to 4, and a time is an hour. */
sealed interface Request {
  int TYPES = 4;
  int PERIODS = 3;
  int HOURS_IN_PERIOD = 8;

  record GetSubscriberData(int subscriber) implements Request {}

  record GetNewDestination(int subscriber, int type, int start, int end) implements Request {}

  record GetAccessData(int subscriber, int type) implements Request {}

  record UpdateSubscriberData(int subscriber, int type, int bit, int data) implements Request {}

  record UpdateLocation(int subscriber, long location) implements Request {}

  record InsertCallForwarding(int subscriber, int type, int start, int end, String target)
      implements Request {}

  record DeleteCallForwarding(int subscriber, int type, int start) implements Request {}

  /**
   * Returns the request that has this number. The mix decides only whether it is a read: if it is a
   * write, it is the same one in every mix.
   */
  static Request numbered(int number, Tatp mix) {
    var dice = new Dice(number);
    boolean reads = dice.percent(mix.readPercent());
    int subscriber = dice.skewed(skew(mix.subscribers()), 0, 1, mix.subscribers());
    int type = dice.between(1, TYPES);
    int start = HOURS_IN_PERIOD * dice.between(0, PERIODS - 1);
    int end = dice.between(1, 24);
    if (reads) {
      int draw = dice.between(1, 35 + 10 + 35);
      if (draw <= 35) {
        return new GetSubscriberData(subscriber);
      }
      return draw <= 35 + 10
          ? new GetNewDestination(subscriber, type, start, end)
          : new GetAccessData(subscriber, type);
    }
    // Of the 20% that write, 14 move a subscriber, and each of the others has 2.
    return switch (dice.between(1, 10)) {
      case 1 ->
          new UpdateSubscriberData(subscriber, type, dice.between(0, 1), dice.between(0, 255));
      case 2 -> new InsertCallForwarding(subscriber, type, start, end, dice.digits(15));
      case 3 -> new DeleteCallForwarding(subscriber, type, start);
      default -> new UpdateLocation(subscriber, dice.unsignedInt());
    };
  }

  private static int skew(int subscribers) {
    if (subscribers <= 1_000_000) {
      return 65_535;
    }
    return subscribers <= 10_000_000 ? 1_048_575 : 2_097_151;
  }
}
