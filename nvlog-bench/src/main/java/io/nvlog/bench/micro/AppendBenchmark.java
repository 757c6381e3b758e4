package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.support.Payloads;
import io.nvlog.bench.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * One durable commit by any contender, for JMH: its profilers, and a second opinion on {@link
 * Race}. A fork sees one contender, so the call is inlined.
 */
public class AppendBenchmark extends Forked {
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
    public Style policy;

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

    /** Creates the log, and takes it round its ring. */
    @Setup
    public void open(BenchmarkParams run) throws IOException {
      long ringBytes = (long) ringMib << 20;
      scratch = Scratch.in(Path.of(folder), ringBytes);
      Path path = scratch.path().resolve("log");
      target =
          contender.create(
              new Config(path, ringBytes, dax, run.getThreads(), records, policy, latencyNanos));
      target.lap();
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
    public void open(Log log, ThreadParams thread) throws IOException {
      writer =
          log.target.writer(
              thread.getThreadIndex(), thread.getThreadCount(), Payloads.of(log.size));
    }
  }

  /** Commits once. */
  @Benchmark
  public long append(Client client) throws IOException {
    return client.writer.append();
  }
}
