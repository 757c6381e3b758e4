package io.nvlog.bench.micro;

import java.util.Scanner;

/**
 * What the writers did in the counted part of one turn.
 *
 * @param writerHeap the bytes of heap that the writers allocated, or 0 if they are virtual threads
 * @param otherHeap the bytes that all other threads allocated
 */
record Turn(long nanos, long commits, long writerHeap, long otherHeap) {
  static Turn parse(String line) {
    try (var fields = new Scanner(line)) {
      return new Turn(fields.nextLong(), fields.nextLong(), fields.nextLong(), fields.nextLong());
    }
  }

  String format() {
    return nanos + " " + commits + " " + writerHeap + " " + otherHeap;
  }

  double perSecond() {
    return (double) commits * 1e9 / (double) nanos;
  }
}
