package io.nvlog.bench.micro;

/**
 * What the writers did in the counted part of one turn.
 *
 * @param writerHeap the bytes of heap that the writers allocated, or 0 if they are virtual threads
 * @param otherHeap the bytes that all other threads allocated
 */
record Turn(long nanos, long commits, long writerHeap, long otherHeap) {
  double perSecond() {
    return (double) commits * 1e9 / (double) nanos;
  }
}
