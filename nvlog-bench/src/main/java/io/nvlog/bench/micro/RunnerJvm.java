package io.nvlog.bench.micro;

import io.nvlog.bench.contender.UnavailableException;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a {@link Runner}, and talks to it. */
final class RunnerJvm implements AutoCloseable {

  private final String name;
  private final ChildJvm child;

  RunnerJvm(Runner.Brief brief, List<Path> jars, List<String> moreOptions) throws IOException {
    var options = new ArrayList<>(Forked.jvmOptions());
    options.addAll(moreOptions);
    this.name = brief.job().label();
    this.child = ChildJvm.start(Runner.class, jars, options, List.of(Runner.JSON.toJson(brief)));
  }

  /** Gives an order, and waits for its answer. */
  String order(Runner.Order order) throws IOException {
    try {
      child.send(order.name());
    } catch (IOException _) {
      // It has ended, and its output says why.
    }
    return answer();
  }

  /** Waits for the next answer. The first one says that the log is open. */
  String answer() throws IOException {
    for (String line; (line = child.output().readLine()) != null; ) {
      if (line.startsWith(Runner.DONE)) {
        return line.substring(Runner.DONE.length());
      } else if (line.startsWith(Runner.UNAVAILABLE)) {
        throw new UnavailableException(line.substring(Runner.UNAVAILABLE.length()));
      } else if (line.startsWith(Runner.FAILED)) {
        throw new BenchException(name + ": " + line.substring(Runner.FAILED.length()));
      }
      System.err.println(line);
    }
    throw new BenchException("the JVM of " + name + " ended before it answered");
  }

  /** Lets a JVM that has finished end by itself, so that a profiler in it can write its file. */
  void awaitExit() {
    child.output().lines().forEach(System.err::println);
  }

  @Override
  public void close() {
    child.close();
  }
}
