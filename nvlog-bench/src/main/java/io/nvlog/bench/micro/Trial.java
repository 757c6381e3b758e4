package io.nvlog.bench.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.bench.contender.UnavailableException;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.Samples;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One benchmark with one value for each parameter. Each measurement of it is a new JMH fork. */
final class Trial {
  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  // Or a contender that allocates would spend its short run on the heap's first page faults.
  static final String HEAP = "-Xms256m";
  static final String YOUNG_GENERATION = "-Xmn128m";
  static final String TOUCH_HEAP = "-XX:+AlwaysPreTouch";

  private static final int ITERATIONS = 3;

  /** Several, as the end of the first iteration throws JMH's compiled loop away. */
  private static final int WARM_UP_ITERATIONS = 3;

  /** When threads queue for a core, an iteration must span many turns of each to be steady. */
  private static final int OVERSUBSCRIBED_STRETCH = 2;

  private static final int LONGEST_WARM_UP_STRETCH = 4;

  private final String description;
  private final Class<?> benchmark;
  private final int threads;
  private final Map<String, Object> parameters;
  private final Samples perSecond = new Samples();
  private final Histogram nanos = new Histogram(3);

  Trial(String description, Class<?> benchmark, int threads, Map<String, Object> parameters) {
    this.description = description;
    this.benchmark = benchmark;
    this.threads = threads;
    this.parameters = parameters;
  }

  /** Runs one more fork. */
  void measure(int iterationMillis) throws UnavailableException {
    System.err.println("  " + description);
    for (BenchmarkResult fork : run(options(iterationMillis)).getBenchmarkResults()) {
      for (IterationResult iteration : fork.getIterationResults()) {
        perSecond.add(iteration.getPrimaryResult().getScore());
        Result<?> times = iteration.getSecondaryResults().get(Stopwatch.RESULT);
        if (times != null) {
          times
              .getStatistics()
              .getRawData()
              .forEachRemaining(
                  time -> nanos.recordValueWithCount(time.getKey().longValue(), time.getValue()));
        }
      }
    }
  }

  /** Returns the result of all forks so far. */
  Timing timing() {
    return new Timing(
        perSecond.values(),
        nanos.getTotalCount(),
        nanos.getValueAtPercentile(50),
        nanos.getValueAtPercentile(99),
        nanos.getValueAtPercentile(99.9));
  }

  private Options options(int iterationMillis) {
    int cores = Runtime.getRuntime().availableProcessors();
    // The JIT compiler queues for a core like any writer, and so needs that much longer.
    int warmUpStretch = Math.min(Math.ceilDiv(threads, 2 * cores), LONGEST_WARM_UP_STRETCH);
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(benchmark.getName())
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.SECONDS)
            .threads(threads)
            .warmupIterations(WARM_UP_ITERATIONS)
            .warmupTime(stretched(Math.ceilDiv(iterationMillis, 2), warmUpStretch))
            .measurementIterations(ITERATIONS)
            .measurementTime(
                stretched(iterationMillis, threads > cores ? OVERSUBSCRIBED_STRETCH : 1))
            .addProfiler(Stopwatch.Collector.class.getName())
            .shouldFailOnError(true);
    parameters.forEach((name, value) -> options.param(name, value.toString()));
    return options.build();
  }

  private static TimeValue stretched(int millis, int times) {
    return TimeValue.milliseconds((long) millis * times);
  }

  private RunResult run(Options options) throws UnavailableException {
    var transcript = new ByteArrayOutputStream();
    var format =
        OutputFormatFactory.createFormatInstance(
            new PrintStream(transcript, true, UTF_8), VerboseMode.NORMAL);
    try {
      return new Runner(options, format).runSingle();
    } catch (RunnerException e) {
      // JMH attaches what the fork threw to the cause.
      for (Throwable thrown : (e.getCause() != null ? e.getCause() : e).getSuppressed()) {
        if (thrown instanceof UnavailableException unavailable) {
          throw unavailable;
        }
        if (thrown instanceof BenchException explained) {
          throw explained;
        }
      }
      throw new BenchException(
          "JMH failed on %s: %s%n%s"
              .formatted(description, e.getMessage(), transcript.toString(UTF_8)));
    }
  }
}
