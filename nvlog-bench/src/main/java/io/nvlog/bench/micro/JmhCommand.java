package io.nvlog.bench.micro;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** JMH's own command line, for its profilers and for any parameters that no sweep covers. */
@Command(name = "jmh", description = "Hands its arguments to JMH. With none, lists JMH's options.")
public final class JmhCommand implements Callable<Integer> {
  @Unmatched List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    org.openjdk.jmh.Main.main(
        arguments.isEmpty() ? new String[] {"-h"} : arguments.toArray(String[]::new));
    return 0;
  }
}
