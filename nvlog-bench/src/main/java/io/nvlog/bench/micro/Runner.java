package io.nvlog.bench.micro;

import com.google.gson.Gson;
import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.contender.UnavailableException;
import io.nvlog.bench.support.BenchException;
import io.nvlog.error.NvLogException;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import org.HdrHistogram.Histogram;

/**
 * The JVM of one job. It opens the log and answers, and then answers each {@link Order} on its
 * standard input. {@link RunnerJvm} is the other end.
 */
final class Runner {
  /** Keeps each message on one line. */
  static final Gson JSON = new Gson();

  // What an answer begins with. Other lines may come from a peer, or from a JVM option.
  static final String DONE = "runner done: ";
  static final String UNAVAILABLE = "runner unavailable: ";
  static final String FAILED = "runner failed: ";

  /** Rare enough to cost under a nanosecond each, and prime, so as to beat with nothing. */
  private static final int TIME_EVERY = 61;

  private static final int TIME_EVERY_WHEN_SLOW = 7;

  /** It is warm once the JIT compilers have been all but idle for this many turns in a row. */
  private static final int CALM_TURNS = 2;

  /** On a disk the compilers are calm at first, only because nothing has been called enough. */
  private static final int COMMITS_TO_COMPILE = 20_000;

  private static final int MOST_WARM_UP_TURNS = 8;

  enum Order {
    WARM_UP,
    /** Answered with a {@link Turn}. */
    TURN,
    /** Answered with a {@link Finish}. The JVM then ends. */
    FINISH
  }

  /** The one argument of {@link #main}. */
  record Brief(Job job, String path, long ringBytes, boolean dax, long turnMillis) {}

  /**
   * The last answer.
   *
   * @param logBytes the bytes of log for a commit
   * @param times the commits' times, as a histogram in Base64
   */
  record Finish(double logBytes, String times) {
    static Finish of(double logBytes, Histogram times) {
      ByteBuffer bytes = ByteBuffer.allocate(times.getNeededByteBufferCapacity());
      int length = times.encodeIntoByteBuffer(bytes);
      return new Finish(
          logBytes, Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), length)));
    }

    Histogram histogram() {
      return Histogram.decodeFromByteBuffer(ByteBuffer.wrap(Base64.getDecoder().decode(times)), 0);
    }
  }

  private final Target target;
  private final Job job;
  private final Duration turn;
  private final Crew crew;
  private final long bytesAtStart;

  private Runner(Target target, Job job, Duration turn) throws IOException {
    this.target = target;
    this.job = job;
    this.turn = turn;
    this.crew = new Crew(target, job.load(), timeEvery(job));
    this.bytesAtStart = target.writtenBytes();
  }

  public static void main(String[] args) {
    try {
      run(JSON.fromJson(args[0], Brief.class));
      System.exit(0); // a peer may have left threads behind
    } catch (UnavailableException e) {
      System.out.println(UNAVAILABLE + e.getMessage());
    } catch (BenchException | NvLogException | IllegalArgumentException e) {
      System.out.println(FAILED + e.getMessage());
    } catch (Throwable e) {
      e.printStackTrace();
      System.out.println(FAILED + e);
    }
    Runtime.getRuntime().halt(1);
  }

  private static void run(Brief brief) throws IOException, InterruptedException {
    Job job = brief.job();
    Load load = job.load();
    var config =
        new Config(
            Path.of(brief.path()),
            brief.ringBytes(),
            brief.dax(),
            load.threads(),
            load.records(),
            job.style(),
            load.latencyNanos());
    Target target = job.contender().create(config);
    target.lap();
    new Runner(target, job, Duration.ofMillis(brief.turnMillis())).serve();
  }

  private void serve() throws IOException, InterruptedException {
    System.out.println(DONE);
    for (String line; (line = IO.readln()) != null; ) {
      switch (Order.valueOf(line)) {
        case WARM_UP -> {
          warmUp();
          System.out.println(DONE);
        }
        case TURN -> System.out.println(DONE + JSON.toJson(crew.turn(job.load().threads(), turn)));
        case FINISH -> {
          double logBytes = (double) (target.writtenBytes() - bytesAtStart) / crew.commits();
          target.close();
          System.out.println(DONE + JSON.toJson(Finish.of(logBytes, crew.times())));
          return;
        }
      }
    }
  }

  private void warmUp() throws IOException, InterruptedException {
    int threads = job.load().threads();
    // The compilers would otherwise queue for a core behind all the writers. It takes two of them
    // to reach the branches for contention, and the first of those has the code compiled again.
    for (int few = 1; few < Math.min(threads, 3) && !job.contender().syncsDisk(); few++) {
      warmUp(few);
    }
    warmUp(threads);
    crew.times().reset();
  }

  private void warmUp(int threads) throws IOException, InterruptedException {
    CompilationMXBean compilers = ManagementFactory.getCompilationMXBean();
    long millis = Math.min(3 * turn.toMillis(), 200); // a compilation shows only once it ends
    int calm = 0;
    for (int i = 0; i < MOST_WARM_UP_TURNS && calm < CALM_TURNS; i++) {
      long before = compilers.getTotalCompilationTime();
      crew.turn(threads, Duration.ofMillis(millis));
      boolean compiling = compilers.getTotalCompilationTime() - before > millis / 5;
      calm = compiling || crew.commits() < COMMITS_TO_COMPILE ? 0 : calm + 1;
    }
  }

  /** Slow commits are few, and can bear the clock. */
  private static int timeEvery(Job job) {
    if (job.contender().syncsDisk()) {
      return 1;
    }
    return job.load().latencyNanos() > 0 || job.load().records() > 1
        ? TIME_EVERY_WHEN_SLOW
        : TIME_EVERY;
  }
}
