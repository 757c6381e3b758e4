package io.nvlog.bench.micro;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;

/** Adds up what the {@link Runner}s of one job have answered. */
final class Tally {
  private final List<Turn> turns = new ArrayList<>();
  private final Histogram nanos = new Histogram(3);
  private double logBytes;

  void addTurn(String answer) {
    turns.add(Turn.parse(answer));
  }

  void addFinish(String answer) {
    String[] fields = answer.split(" ", 2);
    logBytes = Double.parseDouble(fields[0]);
    byte[] histogram = Base64.getDecoder().decode(fields[1]);
    nanos.add(Histogram.decodeFromByteBuffer(ByteBuffer.wrap(histogram), 0));
  }

  Timing timing() {
    return new Timing(
        turns.stream().map(Turn::perSecond).toList(),
        nanos.getValueAtPercentile(50),
        nanos.getValueAtPercentile(99),
        nanos.getValueAtPercentile(99.9),
        nanos.getMaxValue(),
        logBytes,
        perCommit(Turn::writerHeap),
        perCommit(Turn::otherHeap));
  }

  private double perCommit(ToLongFunction<Turn> bytes) {
    long commits = turns.stream().mapToLong(Turn::commits).sum();
    return (double) turns.stream().mapToLong(bytes).sum() / (double) commits;
  }
}
