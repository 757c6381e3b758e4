package io.nvlog.bench.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.FlushPolicy;
import io.nvlog.Medium;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.Samples;
import io.nvlog.bench.support.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** One benchmark with one value for each parameter. Each measurement of it is a new JMH fork. */
final class Trial {
  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  private static final int THROUGHPUT_ITERATIONS = 3;

  /** Several, as the end of the first iteration throws JMH's compiled loop away. */
  private static final int WARM_UP_ITERATIONS = 3;

  /** When threads queue for a core, an iteration must span many turns of each to be steady. */
  private static final int OVERSUBSCRIBED_STRETCH = 3;

  /**
   * JMH samples most densely at the cold start of an iteration, which would set a short one's tail.
   */
  private static final int LATENCY_STRETCH = 6;

  private final String description;
  private final Class<?> benchmark;
  private final int threads;
  private final Map<String, Object> parameters;
  private final Samples perSecond = new Samples();

  private Trial(
      String description, Class<?> benchmark, int threads, Map<String, Object> parameters) {
    this.description = description;
    this.benchmark = benchmark;
    this.threads = threads;
    this.parameters = parameters;
  }

  static Trial append(Contender contender, int threads, int size, Scratch folder) {
    return new Trial(
        "%s, %d x %d B".formatted(contender.label(), threads, size),
        AppendBenchmark.class,
        threads,
        Map.of("contender", contender, "size", size, "folder", folder.path()));
  }

  static Trial transaction(
      Medium medium, FlushPolicy policy, int records, int size, Scratch folder) {
    return new Trial(
        "%s %s, %d records of %d B".formatted(medium, policy, records, size),
        TransactionBenchmark.class,
        1,
        Map.of(
            "medium", medium,
            "policy", policy,
            "records", records,
            "size", size,
            "folder", folder.path()));
  }

  /** Returns the operations a second, by all threads together, of every iteration so far. */
  Samples perSecond() {
    return perSecond;
  }

  /** Adds to {@link #perSecond()}. No clock is read around an operation. */
  void measureThroughput(int iterationMillis) {
    var options = options(Mode.Throughput, iterationMillis, THROUGHPUT_ITERATIONS);
    if (threads > Runtime.getRuntime().availableProcessors()) {
      options.measurementTime(stretched(iterationMillis, OVERSUBSCRIBED_STRETCH));
    }
    for (BenchmarkResult fork : run("throughput", options).getBenchmarkResults()) {
      for (IterationResult iteration : fork.getIterationResults()) {
        perSecond.add(iteration.getPrimaryResult().getScore());
      }
    }
  }

  /** Returns the nanoseconds that single operations took, each with one reading of the clock. */
  Statistics measureLatency(int iterationMillis) {
    var options =
        options(Mode.SampleTime, iterationMillis, 1)
            .measurementTime(stretched(iterationMillis, LATENCY_STRETCH))
            .timeUnit(TimeUnit.NANOSECONDS);
    return run("latency", options).getPrimaryResult().getStatistics();
  }

  /** The JIT compiler queues for a core like any writer, and so needs that much longer. */
  private int warmUpStretch() {
    return Math.ceilDiv(threads, 2 * Runtime.getRuntime().availableProcessors());
  }

  private static TimeValue stretched(int millis, int times) {
    return TimeValue.milliseconds((long) millis * times);
  }

  private ChainedOptionsBuilder options(Mode mode, int iterationMillis, int iterations) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(benchmark.getName())
            .mode(mode)
            .timeUnit(TimeUnit.SECONDS)
            .threads(threads)
            .warmupIterations(WARM_UP_ITERATIONS)
            .warmupTime(stretched(Math.ceilDiv(iterationMillis, 2), warmUpStretch()))
            .measurementIterations(iterations)
            .measurementTime(TimeValue.milliseconds(iterationMillis))
            .shouldFailOnError(true);
    parameters.forEach((name, value) -> options.param(name, value.toString()));
    return options;
  }

  private RunResult run(String what, ChainedOptionsBuilder options) {
    System.err.println("Measuring " + what + ": " + description);
    var transcript = new ByteArrayOutputStream();
    var format =
        OutputFormatFactory.createFormatInstance(
            new PrintStream(transcript, true, UTF_8), VerboseMode.NORMAL);
    try {
      return new Runner(options.build(), format).runSingle();
    } catch (RunnerException e) {
      throw new BenchException(
          "JMH failed on %s: %s%n%s"
              .formatted(description, e.getMessage(), transcript.toString(UTF_8)));
    }
  }
}
