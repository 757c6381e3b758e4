package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Target;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.results.SampleTimeResult;
import org.openjdk.jmh.util.SampleBuffer;

/**
 * Times every nth operation of one thread, so that a throughput run gives percentiles too. JMH's
 * own sampling mode would need a second fork, and gives no rate.
 */
@State(Scope.Thread)
public class Stopwatch {
  static final String RESULT = "latency";

  private static final List<Stopwatch> ALL = new CopyOnWriteArrayList<>();

  /** How many operations there are for each that is timed. With 0, none is. */
  @Param("0")
  public int timeEvery;

  private SampleBuffer nanos = new SampleBuffer();
  private long untilTimed;

  /** Makes it known to the {@link Collector}. */
  @Setup
  public void start() {
    untilTimed = timeEvery;
    ALL.add(this);
  }

  /** There is one call of the writer, so that a timed operation runs the same warm code. */
  long sample(Target.Writer writer) throws IOException {
    boolean timed = --untilTimed == 0;
    long start = timed ? System.nanoTime() : 0;
    long position = writer.append();
    if (timed) {
      nanos.add(System.nanoTime() - start);
      untilTimed = timeEvery;
    }
    return position;
  }

  /** Hands the threads' times to JMH after each iteration, while the threads are idle. */
  public static final class Collector implements InternalProfiler {
    @Override
    public String getDescription() {
      return "Percentiles of the operations that -p timeEvery=N times";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
      ALL.forEach(stopwatch -> stopwatch.nanos = new SampleBuffer());
    }

    @Override
    public Collection<SampleTimeResult> afterIteration(
        BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
      var all = new SampleBuffer();
      ALL.forEach(stopwatch -> all.addAll(stopwatch.nanos));
      return List.of(new SampleTimeResult(ResultRole.SECONDARY, RESULT, all, TimeUnit.NANOSECONDS));
    }
  }
}
