package io.nvlog.bench.micro;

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
import org.openjdk.jmh.infra.ThreadParams;

/** One durable append, by any contender. A fork sees one contender, so the call is inlined. */
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgsAppend = Trial.NATIVE_ACCESS)
public class AppendBenchmark {
  /** The log that all threads share. */
  @State(Scope.Benchmark)
  public static class Log {
    @Param({"FLOOR", "LOCKED_BUFFER", "NVLOG_EMULATED_PMEM"})
    public Contender contender;

    @Param({"64", "256", "1024", "4096", "6144"})
    public int size;

    @Param("/dev/shm")
    public String folder;

    private Scratch scratch;
    private Target target;

    /** Creates the log, and primes it. */
    @Setup
    public void open() throws IOException {
      scratch = Scratch.in(Path.of(folder), Target.RING_BYTES);
      target = contender.create(scratch.path().resolve("log"), Target.RING_BYTES);
      Priming.run(target.writer(0, 1, Payloads.of(size)), size);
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

  /** Appends one record, durably. */
  @Benchmark
  public long append(Client client) throws IOException {
    return client.writer.append();
  }
}
