package io.nvlog.bench.oltp;

import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.ChildJvm;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** A child JVM that holds an {@link Engine}. Calls and answers cross its pipes, one to a line. */
final class EngineJvm implements AutoCloseable {
  /** Tells an answer from whatever else the JVM prints, such as the output of a -XX option. */
  private static final String ANSWER = "answer:";

  /** Work for the child. What it captures and what it returns must be serializable. */
  @FunctionalInterface
  interface Call<T> extends Serializable {
    T on(Engine engine) throws SQLException, InterruptedException;
  }

  private record Failure(String reason) implements Serializable {}

  private final String name;
  private final ChildJvm child;
  private final Thread onExit;

  /** Starts the child, with some options and this JVM's -X and -Dderby ones. */
  EngineJvm(String name, Path messageFile, List<String> jvmOptions) throws IOException {
    this.name = name;
    // Left alone, the collector would size the young generation by the number of databases.
    var options = new ArrayList<>(List.of("-Xms512m", "-Xmn256m"));
    options.addAll(jvmOptions);
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("-X") || option.startsWith("-Dderby."))
        .forEach(options::add);
    child = ChildJvm.start(EngineJvm.class, options, List.of(messageFile.toString()));
    // If this JVM is told to stop, the child must not write to folders that are being deleted.
    onExit = new Thread(child::kill, "engine-cleanup");
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /** Runs a call in the child, and waits for its answer. */
  @SuppressWarnings("unchecked") // the answer is what the call returned
  <T> T call(Call<T> call) throws IOException {
    String request = encode(call);
    try {
      child.send(request);
    } catch (IOException _) {
      throw ended();
    }
    for (String line; (line = child.output().readLine()) != null; ) {
      if (line.startsWith(ANSWER)) {
        Object answer = decode(line.substring(ANSWER.length()));
        if (answer instanceof Failure(String reason)) {
          throw new BenchException("in the " + name + " JVM: " + reason);
        }
        return (T) answer;
      }
      System.err.println(line);
    }
    throw ended();
  }

  /** Lets the child exit by itself, so that a profiler in it can write what it has recorded. */
  @Override
  public void close() {
    try (child) {
      child.send("");
      child.output().lines().forEach(System.err::println);
    } catch (IOException | UncheckedIOException _) {
      // It has ended already, and the call that it failed has said so.
    }
    Runtime.getRuntime().removeShutdownHook(onExit);
  }

  private BenchException ended() {
    return new BenchException("the " + name + " JVM ended before it answered");
  }

  public static void main(String[] args) throws IOException {
    // Between calls, the end of the input would do; this also ends a long turn.
    var _ =
        ProcessHandle.current()
            .parent()
            .map(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
    Database.configureEngine(Path.of(args[0]));
    var engine = new Engine();
    var calls = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    for (String line; (line = calls.readLine()) != null && !line.isEmpty(); ) {
      Object answer;
      try {
        answer = ((Call<?>) decode(line)).on(engine);
      } catch (SQLException | InterruptedException | RuntimeException e) {
        answer = new Failure(reasons(e));
      }
      System.out.println(ANSWER + encode(answer));
    }
    System.exit(0);
  }

  private static String reasons(Throwable failure) {
    var reasons = new StringJoiner("\n  because ");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      reasons.add(cause.toString());
    }
    return reasons.toString();
  }

  private static String encode(Object message) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(message);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private static Object decode(String line) throws IOException {
    var bytes = new ByteArrayInputStream(Base64.getDecoder().decode(line));
    try (var in = new ObjectInputStream(bytes)) {
      return in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("the two JVMs have different classes", e);
    }
  }
}
