package io.nvlog.bench.oltp;

import java.util.SplittableRandom;

/** Seeded random values of the kinds that the specifications ask for. Bounds are inclusive. */
public final class Dice {
  private final SplittableRandom random;

  /** Starts the sequence of a seed. */
  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns a uniform number. */
  public int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  /** Returns a uniform number from 1 to 2^32 - 1. */
  public long unsignedInt() {
    return random.nextLong(1, 1L << 32);
  }

  /** Returns true so many times in 100. */
  public boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  /** Returns NURand(a, low, high) of TPC-C and TATP, whose favourites move with {@code shift}. */
  public int skewed(int a, int shift, int low, int high) {
    return ((between(0, a) | between(low, high)) + shift) % (high - low + 1) + low;
  }

  /** Returns the numbers from 1 to {@code count}, shuffled. */
  public int[] permutation(int count) {
    var numbers = new int[count];
    for (int i = 0; i < count; i++) {
      int other = between(0, i);
      numbers[i] = numbers[other];
      numbers[other] = i + 1;
    }
    return numbers;
  }

  /** Returns capital letters. */
  public String letters(int shortest, int longest) {
    return characters(between(shortest, longest), 'A', 'Z');
  }

  /** Returns decimal digits. */
  public String digits(int length) {
    return characters(length, '0', '9');
  }

  private String characters(int length, char first, char last) {
    var text = new char[length];
    for (int i = 0; i < length; i++) {
      text[i] = (char) between(first, last);
    }
    return new String(text);
  }
}
