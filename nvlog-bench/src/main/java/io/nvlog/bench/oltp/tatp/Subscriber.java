package io.nvlog.bench.oltp.tatp;

import io.nvlog.bench.oltp.Dice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A subscriber as loaded, as far as transactions change it or an audit looks at it. */
record Subscriber(int bit, long location, List<Integer> accessTypes, List<Facility> facilities) {
  /** A special facility, with the hours at which its call forwardings start. */
  record Facility(int type, int data, List<Integer> starts) {}

  /** Returns the subscriber that has this id. It is the same every time. */
  static Subscriber initial(int id) {
    var dice = new Dice(-id);
    var facilities = new ArrayList<Facility>();
    for (int type : some(dice, 1, Request.TYPES)) {
      List<Integer> starts =
          some(dice, 0, Request.PERIODS).stream()
              .map(period -> (period - 1) * Request.HOURS_IN_PERIOD)
              .toList();
      facilities.add(new Facility(type, dice.between(0, 255), starts));
    }
    return new Subscriber(
        dice.between(0, 1), dice.unsignedInt(), some(dice, 1, Request.TYPES), facilities);
  }

  /** Returns the telephone number of an id: its digits, padded with zeros to 15. */
  static String number(int id) {
    String digits = Integer.toString(id);
    return "0".repeat(15 - digits.length()) + digits;
  }

  /** Picks at least {@code fewest} different numbers from 1 to {@code of}. */
  private static List<Integer> some(Dice dice, int fewest, int of) {
    int[] shuffled = dice.permutation(of);
    return Arrays.stream(shuffled, 0, dice.between(fewest, of)).sorted().boxed().toList();
  }
}
