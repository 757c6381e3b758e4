package io.nvlog.bench.micro;

import io.nvlog.FlushPolicy;
import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.Payloads;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * One durable commit, of one record or of several, by any contender. A fork sees one contender, so
 * the call is inlined.
 */
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {
      Trial.NATIVE_ACCESS,
      Trial.HEAP,
      Trial.YOUNG_GENERATION,
      Trial.TOUCH_HEAP,
      // Mashona and Chronicle reach into the JDK.
      "--add-opens=java.base/java.lang=ALL-UNNAMED",
      "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
      "--add-opens=java.base/java.io=ALL-UNNAMED",
      "--add-opens=java.base/java.nio=ALL-UNNAMED",
      "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
      "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED"
    })
public class AppendBenchmark {
  /** The log that all threads share. {@link Config} describes most of its parameters. */
  @State(Scope.Benchmark)
  public static class Log {
    @Param({"FLOOR", "LOCKED_BUFFER", "NVLOG_EMULATED_PMEM"})
    public Contender contender;

    @Param({"64", "256", "1024", "4096", "6144"})
    public int size;

    @Param("1")
    public int records;

    @Param("ON_COMMIT")
    public FlushPolicy policy;

    @Param("0")
    public int latencyNanos;

    @Param("/dev/shm")
    public String folder;

    @Param("false")
    public boolean dax;

    @Param("128")
    public int ringMib;

    private Scratch scratch;
    private Target target;

    /** Creates the log, and primes it. */
    @Setup
    public void open(BenchmarkParams run) throws IOException {
      long ringBytes = (long) ringMib << 20;
      scratch = Scratch.in(Path.of(folder), ringBytes);
      Path path = scratch.path().resolve("log");
      target =
          contender.create(
              new Config(path, ringBytes, dax, run.getThreads(), records, policy, latencyNanos));
      Priming.run(target.writer(0, 1, Payloads.of(size)), ringBytes / size / records, run);
    }

    /** Closes and deletes the log. */
    @TearDown
    public void close() throws IOException {
      target.close();
      scratch.close();
    }
  }

  /** One thread's writer. */
  @State(Scope.Thread)
  public static class Client {
    private Target.Writer writer;

    /** Gives the thread its own payload. */
    @Setup
    public void open(Log log, ThreadParams thread) {
      writer =
          log.target.writer(
              thread.getThreadIndex(), thread.getThreadCount(), Payloads.of(log.size));
    }
  }

  /** Commits once. */
  @Benchmark
  public long append(Client client, Stopwatch stopwatch) throws IOException {
    return stopwatch.sample(client.writer);
  }
}
